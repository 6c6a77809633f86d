package album

import "path"

// The files of a cover, which share a folder in the media store. A cover's key is that of the large one.
const (
	LargeCover = "cover.jpg" // 1400 pixels square, for feeds
	SmallCover = "small.jpg" // 480, for pages
)

// CoverFile returns the key of one of a cover's files.
func CoverFile(key, file string) string { return path.Dir(key) + "/" + file }
