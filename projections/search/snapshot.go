package search

import (
	"archive/zip"
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"
)

// A snapshot is a zip file, for its checksums, with a gob of the documents and one of each shard.
// The names of its parts start with snapshotFormat, which must change whenever their types do.
const snapshotFormat = "1/"

type savedDocuments struct {
	Checkpoint string
	IDs, Cards []string // empty for the dead
	Texts      []uint64
	Columns    [Columns][]float64
	LabelSets  []uint32
	Labels     [][]string // of each set
}

type savedShard struct {
	ListTerms, BitmapTerms []term
	Lists                  [][]uint32
	Bitmaps                []*roaring.Bitmap
}

// Save writes the index to a file for Restore. Nothing of a deleted document goes into it.
func (m *Memory) Save(path string) (err error) {
	c := m.current()
	c.writing.Lock()
	defer c.writing.Unlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	write := func(name string, value any) error {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: snapshotFormat + name})
		if err != nil {
			return err
		}
		return gob.NewEncoder(part).Encode(value)
	}
	err = write("documents", c.savedDocuments())
	dead := roaring.Flip(&c.live, 0, uint64(len(c.stored)))
	for i := 0; i < len(c.postings) && err == nil; i++ {
		err = write(strconv.Itoa(i), c.savedShard(i, dead))
	}
	if err = errors.Join(err, archive.Close(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func (c *memoryCopy) savedDocuments() savedDocuments {
	saved := savedDocuments{Checkpoint: c.checkpoint, Columns: c.columns, LabelSets: c.labelSets, Labels: make([][]string, len(c.labels.sets))}
	for _, d := range c.stored {
		saved.IDs, saved.Cards, saved.Texts = append(saved.IDs, d.id), append(saved.Cards, d.card), append(saved.Texts, d.text)
	}
	for i, set := range c.labels.sets {
		for _, l := range set {
			saved.Labels[i] = append(saved.Labels[i], l.name)
		}
	}
	return saved
}

func (c *memoryCopy) savedShard(i int, dead *roaring.Bitmap) (saved savedShard) {
	for t := range c.postings[i].places {
		list, bitmap := c.postings.get(t)
		if bitmap != nil && bitmap.Intersects(dead) {
			bitmap = roaring.AndNot(bitmap, dead)
		} else if slices.ContainsFunc(list, dead.Contains) {
			list = slices.DeleteFunc(slices.Clone(list), dead.Contains)
		}
		if len(list) > 0 {
			saved.ListTerms, saved.Lists = append(saved.ListTerms, t), append(saved.Lists, list)
		} else if bitmap != nil && !bitmap.IsEmpty() {
			saved.BitmapTerms, saved.Bitmaps = append(saved.BitmapTerms, t), append(saved.Bitmaps, bitmap)
		}
	}
	return saved
}

// Restore takes in what Save wrote, if the file is there, and leaves the index as it was if the file is damaged.
// It removes the file either way: that holds people's names, and so must be gone before anybody can be erased.
func (m *Memory) Restore(path string) (err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	defer func() { err = errors.Join(err, os.Remove(path)) }()
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	c := newMemoryCopy()
	failures := make([]error, len(c.postings)+1)
	inParallel(func(worker, workers int) {
		for i := worker; i < len(failures); i += workers {
			if i == len(c.postings) {
				failures[i] = readPart(archive, "documents", c.restoreDocuments)
			} else {
				failures[i] = readPart(archive, strconv.Itoa(i), c.postings[i].restore)
			}
		}
	})
	if err = errors.Join(failures...); err == nil {
		m.serving.Store(c)
	}
	return err
}

func readPart[T any](archive fs.FS, name string, use func(T)) error {
	content, err := fs.ReadFile(archive, snapshotFormat+name)
	if err != nil {
		return err
	}
	var value T
	if err = gob.NewDecoder(bytes.NewReader(content)).Decode(&value); err == nil {
		use(value)
	}
	return err
}

func (c *memoryCopy) restoreDocuments(saved savedDocuments) {
	for doc, id := range saved.IDs {
		c.number(id, saved.Texts[doc])
		c.stored[doc].card, c.labelSets[doc] = saved.Cards[doc], c.labels.move(uint32(doc), noLabels, saved.Labels[saved.LabelSets[doc]])
		if id == "" {
			c.delete(id)
		}
	}
	c.checkpoint, c.columns = saved.Checkpoint, saved.Columns
}

func (s *shard) restore(saved savedShard) {
	s.places, s.bitmaps = make(map[term]uint32, len(saved.Lists)+len(saved.Bitmaps)), saved.Bitmaps
	for i, t := range saved.BitmapTerms {
		s.enter(t, inBitmap+uint32(i))
	}
	for i, t := range saved.ListTerms {
		if list := saved.Lists[i]; len(list) == 1 {
			s.enter(t, list[0])
		} else {
			s.enter(t, inList+uint32(len(s.lists)))
			s.lists = append(s.lists, list)
		}
	}
}
