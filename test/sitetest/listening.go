package sitetest

import "time"

// Listen has the user hear a track from its start for some time by the site's clock, and pause. It returns once that is saved.
func (u *User) Listen(track string, d time.Duration) {
	s := u.Site
	s.T.Helper()
	saved := len(s.EventTypes(u.ID))
	u.OK("PUT /me/progress/"+track, M{"position_ms": 0})
	s.Advance(d)
	u.OK("PUT /me/progress/"+track, M{"position_ms": d.Milliseconds(), "paused": true})
	s.Eventually("the progress is saved", func() bool { return len(s.EventTypes(u.ID)) > saved })
}

// Comment has the user write a public comment on an album, later than any before it, and returns its id.
func (u *User) Comment(album string, fields M) string {
	u.Site.T.Helper()
	u.Site.Advance(time.Millisecond)
	return u.OK("POST /albums/"+album+"/comments", fields).Is(201).Has(M{"status": "published"}).ID()
}
