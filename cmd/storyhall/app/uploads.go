package app

import (
	"fmt"
	"path/filepath"

	"storyhall/commands/catalog"
	"storyhall/internal/resumable"
	"storyhall/sagas"
	"storyhall/web"
)

func (s *site) wireUploads() {
	tus := catalog.Tus{
		Uploads: catalog.Uploads{Media: s.media},
		Parts:   &resumable.Folder[catalog.UploadNote]{Dir: filepath.Join(s.Data, "uploads"), Library: s.media},
	}
	tus.Uploads.Routes(s.commands)
	tus.Routes(s.commands)
	sagas.HandlePreviews(s.effects, s.media)
	sagas.HandleUnusedFiles(s.effects, s.media)
	web.MountUploads(s.pages)
	s.scheduleEverywhere("uploads", "15 * * * *", func() string { return fmt.Sprintf("Uploads removed: %d.", tus.Parts.Sweep(s.Now())) })
}
