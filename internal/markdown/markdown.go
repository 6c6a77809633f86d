// Package markdown turns what creators write into HTML that is safe to show.
package markdown

import (
	stdhtml "html"
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

// HTML in the source is let through to the policy, since the notes of imported podcasts are written in it.
var converter = goldmark.New(
	goldmark.WithParser(boundedParser()),
	goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.NewCJK(extension.WithEscapedSpace())),
	goldmark.WithRendererOptions(html.WithHardWraps(), html.WithUnsafe()),
)

// The policy has no images: one on another host could change after review, and would tell that host who reads.
// It has no div, as a stray closing tag would end the element that holds the text.
var policy = func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "blockquote", "pre", "code", "em", "strong", "b", "i", "del")
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowURLSchemes("https", "http", "mailto")
	return p.RequireNoFollowOnLinks(true).RequireNoReferrerOnLinks(true)
}()

var noTags = bluemonday.StrictPolicy()

// HTML renders Markdown, which may hold HTML, with only text, links, lists and the like left in it.
func HTML(source string) string {
	if source == "" {
		return ""
	}
	var out strings.Builder
	_ = converter.Convert([]byte(source), &out) // only the writer could fail
	return strings.TrimSpace(policy.Sanitize(out.String()))
}

// Text returns the words that a reader of the rendered Markdown sees.
func Text(source string) string { return words(HTML(source)) }

func words(rendered string) string {
	return strings.TrimSpace(stdhtml.UnescapeString(noTags.Sanitize(rendered)))
}

var link = regexp.MustCompile(`<a href="([^"]*)"[^>]*>(?s:(.*?))</a>`)

// ForReview is Text with the address after each link. Markup inside a word does not hide it from a word list.
func ForReview(source string) string { return words(link.ReplaceAllString(HTML(source), "$2 ($1)")) }
