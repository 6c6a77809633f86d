package community

import (
	"strings"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/comment"
	"storyhall/internal/post"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

var posts = store.NewDocs[post.Post](commands.Schema, "post")

// Posts are targets of likes, comments and reports.
var Posts = Register(Kind{Name: post.Kind, Owner: func(tx *commands.Tx, id string) (string, error) {
	if p := getPost(tx, id); p.Status == comment.Published {
		return p.Author, nil
	}
	return "", post.ErrNoSuchPost
}})

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PostChange) { posts.Edit(s, e.Subject).Apply(e) })

	review.Register(review.Kind{
		Name:      post.Kind,
		Automatic: true,
		Content: func(tx *commands.Tx, id string) review.Content {
			p := getPost(tx, id)
			content := review.Content{Author: p.Author, Texts: []string{p.Body.Open(tx).Text}, Moderated: len(p.Photos) > 0}
			for _, photo := range p.Photos {
				large, _ := post.PhotoKeys(photo.ID)
				content.Images = append(content.Images, large)
			}
			return content
		},
		Pass: func(tx *commands.Tx, id string) error {
			if getPost(tx, id).Status == comment.InReview {
				tx.Emit(id, events.PostPublished{})
			}
			return nil
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			if p := getPost(tx, id); p.Status.Rejectable() {
				takeDown(tx, id, events.PostRejected{Reason: vault.Seal(tx, p.Author, reason)})
			}
			return nil
		},
	})
}

// getPost returns a post. That of an erased person is deleted.
func getPost(tx *commands.Tx, id string) post.Post {
	p := posts.Get(tx, id)
	if p.Author != "" && !identity.Users.Has(tx, p.Author) {
		return post.Post{Status: comment.Deleted}
	}
	return p
}

// WritePost makes a post, which is public once it passes review. It is about one thing at most.
type WritePost struct {
	Text   string   `json:"text" required:"false" maxLength:"5000" doc:"It may be left out if there are photos"`
	Photos []string `json:"photo_ids,omitempty" maxItems:"9" uniqueItems:"true" doc:"From POST /photos"`
	Venue  string   `json:"venue_id,omitempty" maxLength:"64"`
	Show   string   `json:"show_id,omitempty" maxLength:"64"`
	Album  string   `json:"album_id,omitempty" maxLength:"64"`
	Stars  int      `json:"stars,omitempty" minimum:"0" maximum:"5" doc:"Also becomes the author's rating of what it is about"`
}

// Write decides WritePost.
func Write(tx *commands.Tx, c WritePost) (Written, error) {
	body := events.PostBody{Text: strings.TrimSpace(c.Text), Stars: c.Stars}
	if body.Text == "" && len(c.Photos) == 0 {
		return Written{}, problem.ErrInvalid.Withf("A post needs some words or a photo.")
	}
	photos, err := loosePhotos(tx, c.Photos)
	if err != nil {
		return Written{}, err
	}
	about, err := c.about(tx)
	if err != nil {
		return Written{}, err
	}
	id := tx.NewID()
	tx.Emit(id, events.PostWritten{Author: tx.Actor.ID, About: about, Body: vault.Seal(tx, tx.Actor.ID, body), Photos: photos})
	review.Request(tx, post.Kind, id)
	err = tx.Settle()
	return Written{id, getPost(tx, id).Status}, err
}

// about returns what the post is about, if anything, and rates it.
func (c WritePost) about(tx *commands.Tx) (about events.Target, err error) {
	for kind, id := range map[string]string{"venue": c.Venue, "show": c.Show, "album": c.Album} {
		if id != "" && about.ID != "" {
			return about, problem.ErrInvalid.Withf("A post is about one venue, show or album at most.")
		} else if id != "" {
			about = events.Target{Kind: kind, ID: id}
		}
	}
	switch {
	case about.ID == "" && c.Stars > 0:
		err = problem.ErrInvalid.Withf("Stars need a venue, a show or an album to rate.")
	case c.Stars > 0:
		err = kinds[about.Kind].Rate(tx, Rating{One{about.ID}, c.Stars})
	case about.ID != "":
		_, err = kinds[about.Kind].Owner(tx, about.ID)
	}
	return about, err
}

// DeletePost removes a post and its photos, for its author or a moderator.
func DeletePost(tx *commands.Tx, c One) error {
	switch p := getPost(tx, c.ID); {
	case p.Status == "":
		return post.ErrNoSuchPost
	case p.Status == comment.Deleted:
		return nil
	case !p.DeletableBy(tx.Actor):
		return access.ErrForbidden.Withf("That post is not yours.")
	}
	takeDown(tx, c.ID, events.PostDeleted{})
	review.Withdraw(tx, post.Kind, c.ID)
	return nil
}

// takeDown emits a change that leaves a post with no photos, and lets go of them.
func takeDown(tx *commands.Tx, id string, change events.PostChange) {
	p := posts.Get(tx, id)
	tx.Emit(id, change)
	var photos []string
	for _, photo := range p.Photos {
		photos = append(photos, photo.ID)
	}
	release(tx, p.Author, photos)
}
