package catalog

import (
	"net/url"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/terms"
)

// CreateAlbum makes a draft.
type CreateAlbum struct {
	events.AlbumDetails
	terms.Terms
	Source   string `json:"source,omitempty" maxLength:"2000" doc:"What it is imported from. If the caller has an album from there, that is the answer"`
	FeedGUID string `json:"feed_guid,omitempty" format:"uuid" doc:"The podcast:guid of the feed that it is imported from"`
	Cover    string `json:"-"` // from StoreCover
}

// Create decides CreateAlbum. The actor owns the album.
func Create(tx *commands.Tx, c CreateAlbum) (commands.Created, error) {
	if id, found := ImportedAlbum(tx, tx.Actor.ID, c.Source); found {
		return commands.Created{ID: id}, nil
	}
	details, err := checkedDetails(tx, c.AlbumDetails)
	if err != nil {
		return commands.Created{}, err
	}
	offered, err := c.Checked()
	if err != nil {
		return commands.Created{}, err
	}
	id := tx.NewID()
	tx.Emit(id, events.AlbumCreated{Owner: tx.Actor.ID, Details: details, Terms: offered, Cover: c.Cover, Source: c.Source, FeedGUID: c.FeedGUID})
	return commands.Created{ID: id}, nil
}

func checkedDetails(tx *commands.Tx, d events.AlbumDetails) (events.AlbumDetails, error) {
	d.Title, d.Author, d.MovedTo = strings.TrimSpace(d.Title), strings.TrimSpace(d.Author), strings.TrimSpace(d.MovedTo)
	if d.Title == "" {
		return d, problem.ErrInvalid.Withf("An album needs a title.")
	}
	if d.Lang = strings.TrimSpace(d.Lang); d.Lang != "" {
		tag, err := language.Raw.Parse(d.Lang)
		if err != nil || len(tag.Extensions()) > 0 { // an extension is free text, which nobody would review
			return d, problem.ErrInvalid.Withf("“%s” is not a language tag, such as zh or en.", d.Lang)
		}
		d.Lang = tag.String()
	}
	if d.MovedTo != "" && !isWebAddress(d.MovedTo) {
		return d, problem.ErrInvalid.Withf("The feed's new address must start with https:// or http://.")
	}
	path := Categories.Path(tx, d.Category)
	if d.Category != "" && path == nil {
		return d, problem.ErrInvalid.Withf("There is no category with the id “%s”.", d.Category)
	}
	if d.Tags = slices.Compact(slices.Sorted(slices.Values(d.Tags))); len(path.Tags(d.Tags)) < len(d.Tags) {
		return d, problem.ErrInvalid.Withf("An album's tags must be from the tag groups of its category.")
	}
	return d, nil
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
}

// EditAlbum changes the details that it names.
type EditAlbum struct {
	OneAlbum
	events.AlbumEdit
	Cover *string `json:"-"` // from StoreCover
}

// Edit decides EditAlbum. Once an album has been published, new words and covers wait for review beside the old.
func Edit(tx *commands.Tx, c EditAlbum) (Outcome, error) {
	a, err := openAlbum(tx, c.ID)
	if err != nil {
		return Outcome{}, err
	}
	wanted := c.appliedTo(tx, a.Latest())
	if wanted.AlbumDetails, err = checkedDetails(tx, wanted.AlbumDetails); err != nil {
		return Outcome{}, err
	}
	if wanted.MovedTo != a.Latest().MovedTo && !tx.Actor.Owns(a.Owner) {
		return Outcome{}, access.ErrForbidden.Withf("Only the album's owner moves its podcast.")
	}
	if filed := filing(wanted); !reflect.DeepEqual(filed, filing(a)) {
		tx.Emit(c.ID, filed)
	}
	switch revision := wanted.Revision(); {
	case revision == a.Latest().Revision():
	case revision == a.Revision():
		dropEdit(tx, c.ID)
	case !a.PublishedAt.IsZero():
		tx.Emit(c.ID, events.AlbumEditProposed{AlbumRevision: revision})
		review.Request(tx, albumKind, c.ID)
	default:
		if tx.Emit(c.ID, events.AlbumRevised{AlbumRevision: revision}); a.Status == album.InReview {
			review.Request(tx, albumKind, c.ID)
		}
	}
	return outcome(tx, c.ID)
}

func (c EditAlbum) appliedTo(tx *commands.Tx, a album.Album) album.Album {
	album.Set(&a.Title, c.Title)
	album.Set(&a.Intro, c.Intro)
	album.Set(&a.Author, c.Author)
	album.Set(&a.MovedTo, c.MovedTo)
	album.Set(&a.Cover, c.Cover)
	album.Set(&a.Lang, c.Lang)
	album.Set(&a.Category, c.Category)
	album.Set(&a.Finished, c.Finished)
	album.Set(&a.Private, c.Private)
	album.Set(&a.Explicit, c.Explicit)
	had := a.Tags
	a.Tags = nil
	for _, tag := range Categories.Path(tx, a.Category).Tags(had) { // those that still apply
		a.Tags = append(a.Tags, tag.ID)
	}
	album.Set(&a.Tags, c.Tags)
	return a
}

func filing(a album.Album) events.AlbumFiled {
	return events.AlbumFiled{Lang: a.Lang, Category: a.Category, Tags: a.Tags, Finished: a.Finished, Private: a.Private, Explicit: a.Explicit}
}

// DropEdit forgets an album's edit that has not passed review.
func DropEdit(tx *commands.Tx, c OneAlbum) error {
	if Albums.Get(tx, c.ID).Proposed != nil {
		dropEdit(tx, c.ID)
	}
	return nil
}

func dropEdit(tx *commands.Tx, id string) {
	if tx.Emit(id, events.AlbumEditDropped{}); Albums.Get(tx, id).Status == album.InReview {
		review.Request(tx, albumKind, id) // what there is to judge has changed
	}
	withdrawIfIdle(tx, id)
}

// SetTerms replaces how an album is offered. What has been bought stays bought.
type SetTerms struct {
	OneAlbum
	terms.Terms
}

// Offering is an album's terms, and what they can't do.
type Offering struct {
	terms.Terms
	NoPreview int `json:"tracks_without_preview" doc:"How many tracks get no free seconds, because their audio can't be clipped"`
}

// Offer decides SetTerms.
func Offer(tx *commands.Tx, c SetTerms) (Offering, error) {
	a, err := openAlbum(tx, c.ID)
	if err != nil {
		return Offering{}, err
	}
	offered, err := c.Checked()
	if err == nil && offered != a.Terms {
		tx.Emit(c.ID, events.AlbumTermsChanged{Terms: offered})
	}
	return Offering{offered, Albums.Get(tx, c.ID).WithoutPreview()}, err
}

// Delete does away with an album that has never been published.
func Delete(tx *commands.Tx, c OneAlbum) error {
	a, err := openAlbum(tx, c.ID)
	switch {
	case err != nil:
		return err
	case !a.PublishedAt.IsZero():
		return ErrWasPublished
	}
	tx.Emit(c.ID, events.AlbumDeleted{})
	withdrawIfIdle(tx, c.ID)
	return nil
}
