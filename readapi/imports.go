package readapi

import (
	"io"
	"strings"

	"storyhall/internal/access"
	"storyhall/internal/fetch"
	"storyhall/internal/source"
	"storyhall/internal/table"
)

// Sources reads what the studio imports from, as the import command does for itself. Reading changes nothing.
type Sources struct{ Fetch fetch.Client }

// Routes serves the area's queries.
func (s Sources) Routes(api *API) {
	Get(api, "POST /imports/file-readings", "Divide the RSS, JSON Lines or CSV file in the body into batches for POST /imports", access.Creator, readFile)
	Get(api, "POST /imports/url-readings", "Divide the RSS, JSON Lines or CSV at a URL into batches for POST /imports", access.Creator, s.readURL)
	compute(api, "POST /imports/folder-readings", "Divide a folder into batches for POST /imports", access.Creator, 16<<20, readFolder)
}

// ImportOptions are the options of the import command.
type ImportOptions struct {
	Lang     string `query:"lang" maxLength:"35" doc:"Of albums that name none"`
	Encoding string `query:"encoding" maxLength:"40" doc:"Of a file that is not UTF-8, such as gbk"`
	Link     bool   `query:"link"`
	Publish  bool   `query:"publish"`
}

// Reading is what a source holds.
type Reading struct {
	Batches []source.Batch  `json:"batches"`
	Remarks []source.Remark `json:"remarks,omitempty"`
}

func (o ImportOptions) reading(q *Query, read func(source.Options) (source.Contents, error)) (Reading, error) {
	lang, err := source.Language(o.Lang)
	if err != nil {
		return Reading{}, err
	}
	contents, err := read(source.Options{Lang: lang, Encoding: o.Encoding, Zone: q.Site().Zone(), Currency: q.Site().Currency})
	return Reading{append([]source.Batch{}, contents.Batches(o.Link, o.Publish)...), contents.Remarks}, err
}

// FileSource is a file that is the request's body.
type FileSource struct {
	ImportOptions
	Name string `query:"name" maxLength:"1000" doc:"The file's name"`
}

func readFile(q *Query, in FileSource) (Reading, error) {
	return in.reading(q, func(o source.Options) (source.Contents, error) { return source.Read(in.Name, q.HTTP.Body, o) })
}

// URLSource is a file that the server fetches.
type URLSource struct {
	ImportOptions
	Body struct {
		URL string `json:"url" maxLength:"2000"`
	}
}

func (s Sources) readURL(q *Query, in URLSource) (Reading, error) {
	return in.reading(q, func(o source.Options) (source.Contents, error) {
		return source.ReadURL(q.Context(), s.Fetch, strings.TrimSpace(in.Body.URL), o)
	})
}

// FolderSource is a folder on the caller's device.
type FolderSource struct {
	ImportOptions
	Body struct {
		Name      string            `json:"name" minLength:"1" maxLength:"300"`
		Files     []source.File     `json:"files" maxItems:"50000" doc:"Their paths leave out the folder's own name"`
		Manifests map[string]string `json:"manifests,omitempty" doc:"The text of each album.jsonl, by its path"`
	}
}

func readFolder(q *Query, in FolderSource) (Reading, error) {
	open := func(path string) (io.ReadCloser, error) {
		if text, sent := in.Body.Manifests[path]; sent {
			return io.NopCloser(strings.NewReader(text)), nil
		}
		return nil, table.ErrUnreadable.Withf("Its text was not sent.")
	}
	return in.reading(q, func(o source.Options) (source.Contents, error) {
		return source.ReadFolder(source.Folder{Name: in.Body.Name, Files: in.Body.Files, Open: open}, o)
	})
}
