package readapi

import (
	"time"

	"storyhall/internal/album"
	"storyhall/projections/catalog"
)

// CreatorApplication is a request to be made a creator.
type CreatorApplication struct {
	ID        string       `json:"id" doc:"The applicant's"`
	Applicant Person       `json:"applicant"`
	Pitch     string       `json:"pitch"`
	AppliedAt time.Time    `json:"applied_at"`
	Status    album.Status `json:"status" enum:"in_review,rejected" doc:"An application that is approved is gone"`
	Reason    string       `json:"reason,omitempty"`
}

func init() {
	Download("creator_application", func(q *Query) (any, error) {
		if a, found := q.application(q.Actor.ID); found {
			return a, nil
		}
		return (*CreatorApplication)(nil), nil
	})
}

func (q *Query) application(user string) (CreatorApplication, bool) {
	a, found := catalog.Applications.Find(q, user)
	if !found {
		return CreatorApplication{}, false
	}
	out := CreatorApplication{user, PersonOf(q.Reader, user), a.Pitch.Open(q), a.At, album.InReview, a.Reason.Open(q)}
	if a.Declined {
		out.Status = album.Rejected
	}
	return out, true
}

// MyApplication returns the caller's application.
func MyApplication(q *Query, _ None) (CreatorApplication, error) {
	a, found := q.application(q.Actor.ID)
	if !found {
		return a, album.ErrNoSuchApplication
	}
	return a, nil
}

// Applications lists those that wait for a moderator.
func Applications(q *Query, in Paging) (List[CreatorApplication], error) {
	return list(q, catalog.Applicants, "", Ascending, in, q.application), nil
}
