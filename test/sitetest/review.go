package sitetest

import "storyhall/internal/access"

// NewCreator signs up a creator who is not trusted, so that what they submit waits for a moderator.
func (s *Site) NewCreator(username string) *User {
	s.T.Helper()
	u := s.SignUp(username, access.Creator)
	s.Admin.OK("DELETE /admin/trusted/"+u.ID, nil)
	return u
}

// ApproveAll has the administrator approve all that waits for a moderator.
func (s *Site) ApproveAll() {
	s.T.Helper()
	for {
		cases := s.Admin.OK("GET /admin/reviews?limit=100", nil).Strings("items.#.id")
		if cases == nil {
			return
		}
		s.Admin.OK("POST /admin/reviews/verdicts", M{"ids": cases, "verdict": "approve"})
	}
}
