package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"storyhall/internal/access"
)

// Menu is a list of links. A menu whose name is a path shows on every page under that path: as tabs or, if
// it has menuGroups, at the side.
type Menu string

// The menus.
const (
	MainMenu    Menu = "main"
	HomeMenu    Menu = "home" // on a phone's home page, what its tab bar has no room for
	MyMenu      Menu = "/me"
	StudioMenu  Menu = "/studio"
	ConsoleMenu Menu = "/console"
)

// Link is an entry of a menu.
type Link struct {
	Order int
	Path  string
	Label string // a key of the text
	Icon  string // in the main menu, an entry without one is left out of a phone's tab bar, which holds five
	Least access.Role
}

// Link adds an entry to a menu.
func (pages *Pages) Link(menu Menu, link Link) {
	pages.menus[menu] = append(pages.menus[menu], link)
	slices.SortStableFunc(pages.menus[menu], func(a, b Link) int { return cmp.Compare(a.Order, b.Order) })
}

// menu returns the links that this person may follow. Strangers see a listener's too, which lead them to log in.
func (p *Page) menu(menu Menu) []Link {
	return slices.DeleteFunc(slices.Clone(p.pages.menus[menu]), func(link Link) bool {
		return link.Least != access.Listener && !p.Actor.Is(link.Least)
	})
}

// menuGroups head the parts of the long menus. A link is in the last one that its Order reaches.
var menuGroups = map[Menu][]struct {
	from  int
	label string
}{
	MyMenu:      {{0, "mine.listening"}, {40, "mine.bought"}, {80, "mine.account"}},
	ConsoleMenu: {{0, "console.today"}, {20, "console.money"}, {40, "console.catalogue"}, {60, "console.people"}, {70, "console.site"}, {80, "console.system"}},
}

func (menu Menu) group(link Link) (label string) {
	for _, group := range menuGroups[menu] {
		if link.Order >= group.from {
			label = group.label
		}
	}
	return label
}

func (p *Page) under(path string) bool {
	return p.HTTP.URL.Path == path || strings.HasPrefix(p.HTTP.URL.Path, path+"/")
}

// current returns the path of the link that leads nearest to this page.
func (p *Page) current(links []Link) (path string) {
	for _, link := range links {
		if p.under(link.Path) && len(link.Path) > len(path) {
			path = link.Path
		}
	}
	return path
}

// Slot is a place on one area's page that other areas fill.
type Slot string

// The slots. Each passes the id of what its page is about.
const (
	HomeSlot         Slot = "home"
	AlbumActionsSlot Slot = "album actions"
	AlbumSlot        Slot = "album"
	LibrarySlot      Slot = "library"
	StudioAlbumSlot  Slot = "studio album"
	HeadSlot         Slot = "head"
)

type section struct {
	order  int
	render func(p *Page, id string) (templ.Component, error)
}

// Section adds to a slot. render may return nil to show nothing.
func (pages *Pages) Section(slot Slot, order int, render func(p *Page, id string) (templ.Component, error)) {
	pages.sections[slot] = append(pages.sections[slot], section{order, render})
	slices.SortStableFunc(pages.sections[slot], func(a, b section) int { return cmp.Compare(a.order, b.order) })
}

// Slot renders what other areas have added to a slot.
func (p *Page) Slot(slot Slot, id string) templ.Component {
	var parts []templ.Component
	for _, s := range p.pages.sections[slot] {
		if part, err := s.render(p, id); err != nil {
			p.Fail(err)
		} else if part != nil {
			parts = append(parts, part)
		}
	}
	return templ.Join(parts...)
}
