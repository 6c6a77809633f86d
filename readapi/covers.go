package readapi

import (
	"net/http"
	"time"

	"storyhall/internal/album"
	"storyhall/internal/httpapi"
	"storyhall/internal/media"
	"storyhall/internal/problem"
	"storyhall/projections/catalog"
)

// CoverURL returns the lasting address, on this site, of album.LargeCover or album.SmallCover. For no key it is empty.
func CoverURL(key, file string) string {
	if key == "" {
		return ""
	}
	return httpapi.Prefix + "/covers/" + album.CoverFile(key, file)
}

// CoverFile names one size of a cover.
type CoverFile struct {
	ByID
	File string `path:"file" enum:"cover.jpg,small.jpg" doc:"1400 or 480 pixels square"`
}

// cover serves to anyone a cover that has passed review, and any other to the album's staff alone.
func (c Catalog) cover(w http.ResponseWriter, q *Query, in CoverFile) error {
	cover := catalog.Covers.Get(q, in.ID)
	a, found := catalog.Albums.Find(q, cover.Album)
	public := cover.Passed && !a.PublishedAt.IsZero() && a.Status != album.Removed
	if !found || !public && !Standing(q, cover.Album, a).Staff || q.Err() != nil {
		return problem.ErrNotFound
	}
	return serveCover(w, q, c.Media, in.ID, in.File, public)
}

// serveCover sends one file of the picture with an id. Anyone may keep a public one for good.
func serveCover(w http.ResponseWriter, q *Query, files media.Store, id, name string, public bool) error {
	file, _, err := files.Open(q.Context(), id+"/"+name)
	if err != nil {
		return err
	}
	defer file.Close()
	if public {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Etag", `"`+id+`"`)
	http.ServeContent(w, q.HTTP, "", time.Time{}, file)
	return nil
}
