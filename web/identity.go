package web

import (
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/internal/person"
	"storyhall/readapi"
)

// The slots of a public profile. Each passes the user's id.
const (
	ProfileActionsSlot Slot = "profile actions"
	ProfileSlot        Slot = "profile"
)

// MountIdentity serves the pages for getting in, for one's own account, and for looking after other people's.
func MountIdentity(pages *Pages, e readapi.Entrance) {
	mountLogin(pages, e)
	mountAccount(pages, e)
	mountPeople(pages, e)
}

func mountLogin(pages *Pages, e readapi.Entrance) {
	for path, form := range map[string]func(*Page, readapi.Entrance) templ.Component{
		"/login": loginPage, "/signup": signUpPage, "/setup": setUpPage, "/reset": resetPage,
	} {
		pages.Handle(path, access.Anyone, func(p *Page) (templ.Component, error) {
			if p.Actor.ID != "" && (path == "/login" || path == "/signup") && p.Param("again") == "" {
				return nil, Redirect(p.Next())
			}
			p.Title = p.T(path[1:] + ".title")
			return form(p, e), nil
		})
	}
	pages.Handle("/login/{way}", access.Anyone, func(p *Page) (templ.Component, error) {
		p.Title = p.T("login.title")
		return returnPage(p, p.HTTP.PathValue("way")), nil
	})
	pages.Handle("/wechat/openid", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("way.wechat")
		return openIDPage(p), nil
	})
}

func mountAccount(pages *Pages, e readapi.Entrance) {
	pages.Link(MyMenu, Link{90, "/me/account", "account.title", "", access.Listener})
	pages.Link(MyMenu, Link{91, "/me/security", "security.title", "", access.Listener})

	pages.Handle("/me/account", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("account.title")
		me, err := readapi.Me(p.Query, readapi.None{})
		return accountPage(p, me), err
	})
	pages.Handle("/me/security", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("security.title")
		me, err := readapi.Me(p.Query, readapi.None{})
		return securityPage(p, e, me), err
	})
	pages.Handle("/me/security/sessions", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("sessions.title")
		sessions, err := readapi.MySessions(p.Query, p.Paging(50))
		return sessionsPage(p, sessions), err
	})
	pages.Handle("/users/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		profile, err := readapi.PublicProfileOf(p.Query, p.ID())
		if err != nil {
			return nil, err
		}
		p.Title = profile.Name
		albums, err := readapi.Albums(p.Query, readapi.AlbumFilter{Paging: readapi.Paging{Limit: 12}, Creator: profile.ID})
		return profilePage(p, profile, albums), err
	})
}

func mountPeople(pages *Pages, e readapi.Entrance) {
	pages.Link(ConsoleMenu, Link{60, "/console/people", "people.title", "", access.Moderator})
	pages.Link(ConsoleMenu, Link{61, "/console/limits", "limits.title", "", access.Administrator})

	pages.Handle("/console/people", access.Moderator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("people.title")
		people, err := readapi.Members(p.Query, readapi.MemberFilter{Paging: p.Paging(50), Only: p.Param("only"), Q: p.Param("q")})
		return peoplePage(p, people), err
	})
	pages.Handle("/console/people/{id}", access.Moderator, func(p *Page) (templ.Component, error) {
		member, err := readapi.MemberByID(p.Query, p.ID())
		p.Title = member.Name
		return memberPage(p, member), err
	})
	pages.Handle("/console/limits", access.Administrator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("limits.title")
		policy, err := readapi.AccountPolicy(p.Query, readapi.None{})
		if err != nil {
			return nil, err
		}
		limits, err := readapi.RateLimits(p.Query, readapi.None{})
		return limitsPage(p, e, policy, limits.Limits), err
	})
}

// providers returns the providers that work in this browser. WeChat has one way for its own, and one for others.
func (p *Page) providers(e readapi.Entrance) []string {
	wechat := person.WeChatWeb
	if strings.Contains(p.HTTP.UserAgent(), "MicroMessenger") {
		wechat = person.WeChat
	}
	return slices.DeleteFunc([]string{wechat, person.QQ, person.Weibo, person.OIDC}, func(way string) bool { return !e.Offers(way) })
}

func (p *Page) wayName(e readapi.Entrance, way string) string {
	if way == person.OIDC && e.OIDCName != "" {
		return e.OIDCName
	}
	return p.T("way." + way)
}

// onward returns another page for getting in, which leads to where this one does.
func (p *Page) onward(path string) templ.SafeURL {
	return templ.URL(path + "?next=" + url.QueryEscape(p.Next()))
}

// device names the browser and the system in a User-Agent, as far as they are common ones.
func device(agent string) string {
	var names []string
	for _, marks := range [][]string{
		{"MicroMessenger", "WeChat", "Edg", "Edge", "Firefox", "Firefox", "Chrome", "Chrome", "Safari", "Safari"},
		{"iPhone", "iPhone", "iPad", "iPad", "Android", "Android", "Windows", "Windows", "Mac OS", "macOS", "Linux", "Linux"},
	} {
		for pair := range slices.Chunk(marks, 2) {
			if strings.Contains(agent, pair[0]) {
				names = append(names, pair[1])
				break
			}
		}
	}
	if names == nil {
		return agent
	}
	return strings.Join(names, " · ")
}
