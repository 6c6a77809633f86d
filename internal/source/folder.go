package source

import (
	"cmp"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"storyhall/internal/audio"
	"storyhall/internal/natural"
	"storyhall/internal/problem"
	"storyhall/internal/table"
)

// Manifest is the file in an exported album's folder that describes it.
const Manifest = "album.jsonl"

// Folder is the files under a folder. Their paths have slashes, and leave out the folder's own name.
type Folder struct {
	Name  string
	Files []File
	// Open opens a Manifest.
	Open func(path string) (io.ReadCloser, error)
}

// File is a file in a folder, with what its tags say if that is known.
type File struct {
	natural.File
	Bytes  int64  `json:"bytes" minimum:"0"`
	Artist string `json:"artist,omitempty" maxLength:"300"`
}

// disc matches the name of a folder that is a part of an album, not an album.
var disc = regexp.MustCompile(`(?i)^(\d{1,2}|(dis[ck]|cd|part|season|side|vol(ume)?)[\s._-]*(\d+|[ab])\b.*|extras?|bonus|番外.*|` +
	`第\s*[\d零〇一二两三四五六七八九十百]+\s*[卷部季碟辑輯册冊章].*|卷[\d一二三四五六七八九十]+.*|[上中下][卷部册冊]?|\d+\s*[-~]\s*\d+集?)$`)

// ReadFolder makes an album of each folder that has audio in it, with its discs. A folder with a Manifest is read from that.
func ReadFolder(f Folder, o Options) (c Contents, err error) {
	byDir, described := map[string][]File{}, map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(f.Files), func(file File) bool { return Hidden(file.Path) })
	for _, file := range files {
		if path.Base(file.Path) == Manifest {
			described[path.Dir(file.Path)] = true
			c.readManifest(f, file.Path, o)
		}
	}
	for _, file := range files {
		if !within(described, file.Path) {
			byDir[albumDir(file.Path)] = append(byDir[albumDir(file.Path)], file)
		}
	}
	title := func(dir string) string { return line(norm.NFC.String(path.Base(path.Join(f.Name, dir))), MaxTitle) }
	namesakes := map[string]int{}
	for dir := range byDir {
		namesakes[title(dir)]++
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		a := Album{Where: dir, ID: "folder:" + title(dir), Title: cmp.Or(title(dir), "…"), Lang: o.Lang}
		if namesakes[title(dir)] > 1 {
			a.ID = "folder:" + dir
		}
		if c.fill(&a, dir, byDir[dir]); len(a.Tracks) > 0 {
			c.Albums = append(c.Albums, a)
		}
	}
	if len(c.Albums)+len(described) == 0 {
		return c, table.ErrUnreadable.Withf("The folder has no audio: no file in it ends in %s.", strings.Join(audio.Extensions, ", "))
	}
	return c, nil
}

// Hidden reports whether a path is one that an operating system keeps for itself.
func Hidden(name string) bool {
	return strings.Contains("/"+name, "/.") || strings.Contains(name, "__MACOSX/") || strings.Contains(name, "@eaDir/")
}

func within(dirs map[string]bool, name string) bool {
	dir := path.Dir(name)
	return dirs[dir] || dir != name && within(dirs, dir)
}

func albumDir(name string) string {
	dir := path.Dir(name)
	for disc.MatchString(norm.NFKC.String(path.Base(dir))) {
		dir = path.Dir(dir)
	}
	return dir
}

func (c *Contents) readManifest(f Folder, name string, o Options) {
	file, err := f.Open(name)
	if err != nil {
		c.reject(name, err)
		return
	}
	defer file.Close()
	described, err := readTable(table.JSONLines, file, name+", ", path.Dir(name), Options{Lang: o.Lang, Zone: o.Zone, Currency: o.Currency})
	if err != nil {
		c.reject(name, err)
	}
	c.Albums, c.Remarks = append(c.Albums, described.Albums...), append(c.Remarks, described.Remarks...)
}

var (
	coverNames = []string{"cover", "folder", "front", "封面"}
	unplayable = []string{".aac", ".aax", ".aif", ".aiff", ".amr", ".ape", ".mp4", ".wma"}
)

// fill gives an album the tracks, transcripts and cover among its files.
func (c *Contents) fill(a *Album, dir string, files []File) {
	var tracks []File
	var order []natural.File
	var images []string
	transcripts, artists := map[string]string{}, map[string]bool{}
	for _, file := range files {
		switch extension := Extension(file.Path); {
		case IsAudio(file.Path):
			tracks, order, artists[file.Artist] = append(tracks, file), append(order, file.File), true
		case extension == ".srt" || extension == ".vtt":
			transcripts[Stem(file.Path)] = file.Path
		case slices.Contains([]string{".jpg", ".jpeg", ".png", ".webp"}, extension):
			if images = append(images, file.Path); slices.Contains(coverNames, strings.ToLower(Stem(path.Base(file.Path)))) {
				a.Cover = cmp.Or(a.Cover, file.Path)
			}
		case slices.Contains(unplayable, extension):
			c.reject(file.Path, problem.ErrInvalid.Withf("The site does not take %s files; convert it to MP3 or M4A.", extension))
		}
	}
	if len(images) == 1 {
		a.Cover = images[0]
	}
	if len(artists) == 1 {
		a.Author = line(tracks[0].Artist, MaxTitle)
	}
	for _, i := range natural.Order(order) {
		name := tracks[i].Path
		a.Tracks = append(a.Tracks, Track{
			Where: name, Key: norm.NFC.String(strings.TrimPrefix(name, dir+"/")), Audio: name, Bytes: tracks[i].Bytes, Transcript: transcripts[Stem(name)],
		})
	}
}

// Stem returns a path without its extension.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
