package site

import (
	"slices"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/fetch"
	"storyhall/internal/legal"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// pages holds the last version of each of the site's own pages.
var pages = store.NewDocs[events.PageWritten](commands.Schema, "site-page")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.PageWritten) { pages.Put(s, d.Page, d) })
}

// WritePage replaces the text of one of the site's own pages.
type WritePage struct {
	Page string `path:"id" json:"-"`
	events.PageText
}

// Write decides WritePage. Each change is a new version, and the old ones stay readable.
func Write(tx *commands.Tx, c WritePage) error {
	if !slices.Contains(legal.Pages, c.Page) {
		return legal.ErrNoSuchPage.Withf("The pages are %s.", strings.Join(legal.Pages, ", "))
	}
	text := events.PageText{EN: strings.TrimSpace(c.EN), ZH: strings.TrimSpace(c.ZH)}
	if last := pages.Get(tx, c.Page); text != last.PageText {
		tx.Emit(events.Site, events.PageWritten{Page: c.Page, Version: last.Version + 1, PageText: text})
	}
	return nil
}

// AcceptTerms records the versions that a new user has accepted, if the site has any terms.
func AcceptTerms(tx *commands.Tx, user string) error {
	versions := map[string]int{}
	for _, name := range legal.Binding {
		if page := pages.Get(tx, name); page.PageText != (events.PageText{}) {
			versions[name] = page.Version
		}
	}
	if len(versions) > 0 {
		tx.Emit(user, events.TermsAccepted{Versions: versions})
	}
	return nil
}

// SetFooter replaces the footer.
func SetFooter(tx *commands.Tx, c events.FooterSet) error {
	for _, licence := range c.Licences {
		if licence.URL != "" && !fetch.IsURL(licence.URL) {
			return problem.ErrInvalid.Withf("The link of %q must start with https:// or http://.", licence.Number)
		}
	}
	tx.Emit(events.Site, c)
	return nil
}
