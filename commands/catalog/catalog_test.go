package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/commandstest"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/terms"
	"storyhall/sagas"
)

var theAlbum = catalog.OneAlbum{ID: "album"}

// studio is an administrator's draft with that many tracks, which have passed review.
func studio(t *testing.T, tracks int) *commandstest.Story {
	story := commandstest.With(t, sagas.All).Given(
		commandstest.On("admin", events.UserSignedUp{}),
		commandstest.On("admin", events.RolesAssigned{Roles: []access.Role{access.Administrator}}),
		commandstest.On("album", events.AlbumCreated{Owner: "admin", Details: events.AlbumDetails{Title: "Long"}}),
	).As("admin", access.Administrator)
	for page := range slices.Chunk(make([]struct{}, tracks), 200) {
		within(t, story, func(tx *commands.Tx) {
			for range page {
				_, _ = catalog.AddTrack(tx, events.TrackAdded{Album: "album", Title: "Chapter", Audio: events.Audio{Key: "k/audio.mp3"}})
			}
		})
	}
	return story
}

func within(t *testing.T, story *commandstest.Story, do func(*commands.Tx)) {
	t.Helper()
	_, err := story.When(func(tx *commands.Tx) error { do(tx); return nil }).Outcome()
	require.NoError(t, err)
}

func tracksOf(t *testing.T, story *commandstest.Story) (ids []string, tracks []album.Track) {
	within(t, story, func(tx *commands.Tx) {
		for member := range catalog.AllTracks.All(tx, "album") {
			ids, tracks = append(ids, store.ID(member)), append(tracks, catalog.Tracks.Get(tx, store.ID(member)))
		}
	})
	return ids, tracks
}

func TestABulkEditOf3000TracksIsFinishedWithoutItsRequest(t *testing.T) {
	story := studio(t, 3000)
	first := commandstest.Start.Add(24 * time.Hour)
	edit := commandstest.Sending(catalog.StartBulkEdit, catalog.EditTracks{OneAlbum: theAlbum, BulkEdit: events.BulkEdit{
		Title: strings.Repeat("长", 280) + " {title} {nnnn}", Find: "Chapter", Replace: "回", Free: new(true), ReleaseAt: &first, EveryDays: 1, AtATime: 1000,
	}})
	story.When(edit).Then("album.bulk_edit_started", "timer.set")
	story.When(edit).Refused(catalog.ErrBulkUnderWay)
	story.Restart(story.State.Clone())
	for range 50 {
		story.After(time.Second)
	}
	_, tracks := tracksOf(t, story)
	require.Len(t, tracks, 3000)
	for i, track := range tracks {
		require.True(t, strings.HasSuffix(track.Title, fmt.Sprintf("长 回 %04d", i+1)), track.Title)
		require.True(t, track.Free && track.Status == album.Scheduled && track.ReleaseAt.Equal(first.AddDate(0, 0, i/1000)))
	}
}

func TestABulkEditThatOneTrackRefusesChangesNone(t *testing.T) {
	studio(t, 10).When(commandstest.Sending(catalog.StartBulkEdit, catalog.EditTracks{
		OneAlbum: theAlbum, BulkEdit: events.BulkEdit{Title: strings.Repeat("x", 299) + "{n}"},
	})).Refused(problem.ErrInvalid)
}

func TestAnEditLogsOnlyWhatChanged(t *testing.T) {
	story := studio(t, 5)
	ids, _ := tracksOf(t, story)
	track := catalog.OneTrack{ID: ids[1]}
	edit := func(c catalog.ChangeTrack, logged events.TrackEdit) {
		t.Helper()
		c.OneTrack = track
		story.When(commandstest.Sending(catalog.EditTrack, c)).
			Then(events.TrackEditProposed{TrackEdit: logged}, "review.requested", "review.passed", "track.edit_approved")
	}
	chapters := slices.Repeat([]events.Chapter{{StartMS: 3_600_000_000, Title: "第一千零一夜的故事"}}, catalog.MaxChapters)
	edit(catalog.ChangeTrack{Chapters: &chapters}, events.TrackEdit{Chapters: &chapters})
	edit(catalog.ChangeTrack{Title: new("New"), Chapters: &chapters}, events.TrackEdit{Title: new("New")})
	edit(catalog.ChangeTrack{Chapters: new([]events.Chapter(nil))}, events.TrackEdit{Chapters: &[]events.Chapter{}})
	story.When(commandstest.Performing(catalog.Move, catalog.MoveTrack{OneTrack: track, Number: 3})).
		Then(events.TracksReordered{From: 2, Tracks: []string{ids[2], ids[1]}})
}

func TestImportsAddNothingTwice(t *testing.T) {
	story := studio(t, 0)
	create := commandstest.Sending(catalog.Create, catalog.CreateAlbum{AlbumDetails: events.AlbumDetails{Title: "A"}, Source: "feed"})
	add := commandstest.Sending(catalog.AddTrack, events.TrackAdded{Album: "album", Title: "1", Source: "guid", Audio: events.Audio{URL: "https://example.org/1.mp3"}})
	story.When(add).Then("track.added", "review.requested", "review.passed", "track.released").When(add).Then()
	story.When(create).Then("album.created").When(create).Then()
	story.As("ann", access.Creator).When(create).Then("album.created")
}

func TestTheCreatorIsToldOfTracksThatCannotHaveAPreview(t *testing.T) {
	story := studio(t, 2)
	var offered [2]catalog.Offering
	within(t, story, func(tx *commands.Tx) {
		offer := catalog.SetTerms{OneAlbum: theAlbum, Terms: terms.Terms{Price: 100, FreeSeconds: 30}}
		linked, _ := catalog.AddTrack(tx, events.TrackAdded{Album: "album", Title: "Linked", Audio: events.Audio{URL: "https://example.org/1.mp3"}})
		offered[0], _ = catalog.Offer(tx, offer)
		_, _ = catalog.EditTrack(tx, catalog.ChangeTrack{OneTrack: catalog.OneTrack{ID: linked.ID}, Audio: &events.Audio{Key: "k/audio.mp3"}})
		offered[1], _ = catalog.Offer(tx, offer)
	})
	require.Equal(t, []int{1, 0}, []int{offered[0].NoPreview, offered[1].NoPreview})
}

func TestACategoryIsFoundByItsNames(t *testing.T) {
	story := studio(t, 0)
	find := func(names ...string) (id string) {
		within(t, story, func(tx *commands.Tx) { id, _ = catalog.CategoryByNames(tx, names) })
		return id
	}
	require.Equal(t, "mystery", find("有声书", " MYSTERY "))
	made := find("News", "Weather")
	story.Then("categories.saved")
	story.As("ann", access.Creator)
	require.Equal(t, []string{made, "news", ""}, []string{find("news", "weather"), find("News", "Tides"), find("Tides")})
}
