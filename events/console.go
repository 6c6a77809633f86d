package events

// Logo is the subject of LogoSet.
const Logo = "logo"

// LogoSet replaces the site's logo with a file in the media store or, with none, with the default.
type LogoSet struct {
	Key string `json:"key,omitempty"`
}

// FooterSet replaces what stands at the foot of every page.
type FooterSet struct {
	Text     string    `json:"text,omitempty" maxLength:"300" doc:"Plain text, such as the operator's name"`
	Licences []Licence `json:"licences,omitempty" maxItems:"8"`
}

// Licence is a number that a site must show, such as its ICP filing.
type Licence struct {
	Number string `json:"number" minLength:"1" maxLength:"100"`
	URL    string `json:"url,omitempty" maxLength:"300" doc:"Where it can be checked, such as https://beian.miit.gov.cn/"`
}

// PageText is a page of the site's own in each language, as Markdown. Readers of a language that it lacks get the other.
type PageText struct {
	EN string `json:"en,omitempty" maxLength:"50000"`
	ZH string `json:"zh,omitempty" maxLength:"50000"`
}

// PageWritten makes the next version, counted from 1, of one of the site's own pages. With no text, the page is taken down.
type PageWritten struct {
	Page    string `json:"page"`
	Version int    `json:"version"`
	PageText
}

// TermsAccepted records which version of each page its subject, a user, accepted by signing up.
type TermsAccepted struct {
	Versions map[string]int `json:"versions"`
}

// ProviderTested says how a test of one of the site's outside services went.
type ProviderTested struct {
	Provider string `json:"provider"`
	OK       bool   `json:"ok"`
	Detail   string `json:"detail"`
}

// RebuildAsked says that the actor had projections built again: those named, or all.
type RebuildAsked struct {
	Projections []string `json:"projections,omitempty"`
}

// DataTaken says that the actor, one of the staff, asked for a backup, an export or an audit.
type DataTaken struct {
	Path string `json:"path"` // of the request
}

func init() {
	define[DataTaken]("site.data_taken")
	define[LogoSet]("logo.set")
	define[FooterSet]("site.footer_set")
	define[PageWritten]("page.written")
	define[TermsAccepted]("terms.accepted")
	define[ProviderTested]("provider.tested")
	define[RebuildAsked]("site.rebuild_asked")
}
