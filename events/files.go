package events

// FilesReleased says that no track of its subject, an album, uses these files any more.
type FilesReleased struct {
	Keys []string `json:"keys"`
}

func init() { define[FilesReleased]("album.files_released") }
