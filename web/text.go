package web

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
)

var (
	//go:embed text/*.toml
	textFiles embed.FS

	languages = [...]string{"en", "zh"}
)

// textFile is one area's words.
type textFile struct {
	// Text and Scripts give each key in English, as "one|other" where a Count decides, and in Chinese.
	// Scripts are the words that scripts show.
	Text, Scripts map[string][len(languages)]string
	// Problems gives each problem's code in Chinese. In English, its own detail is shown.
	Problems map[string]string
	// Details gives the Chinese for the formats of more exact details, which scripts show in place of that.
	Details map[string]string
}

// catalogue is all the words of the site.
type catalogue struct {
	textFile
	localizers map[string]*i18n.Localizer
}

func loadText() (*catalogue, error) {
	c := &catalogue{textFile{map[string][2]string{}, map[string][2]string{}, map[string]string{}, map[string]string{}}, map[string]*i18n.Localizer{}}
	names, _ := fs.Glob(textFiles, "text/*.toml") // the pattern is well formed
	for _, name := range names {
		var file textFile
		_, err := toml.DecodeFS(textFiles, name, &file)
		err = errors.Join(err, merge(c.Text, file.Text), merge(c.Scripts, file.Scripts), merge(c.Problems, file.Problems), merge(c.Details, file.Details))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	bundle := i18n.NewBundle(language.English)
	for i, lang := range languages {
		for _, table := range []map[string][2]string{c.Scripts, c.Text} {
			for key, words := range table {
				one, other, plural := strings.Cut(words[i], "|")
				if !plural {
					other = one
				}
				if err := bundle.AddMessages(language.Make(lang), &i18n.Message{ID: key, One: one, Other: other}); err != nil {
					return nil, err
				}
			}
		}
		c.localizers[lang] = i18n.NewLocalizer(bundle, lang)
	}
	return c, nil
}

func merge[V any](into, from map[string]V) error {
	for key, value := range from {
		if _, taken := into[key]; taken {
			return fmt.Errorf("another file has %s too", key)
		}
		into[key] = value
	}
	return nil
}

// T returns the words for a key. The values are pairs of a name and what stands for {{.Name}}; Count chooses the plural.
func (p *Page) T(key string, values ...any) string {
	config := &i18n.LocalizeConfig{MessageID: key}
	if len(values) > 0 {
		data := map[string]any{}
		for i := 0; i+1 < len(values); i += 2 {
			data[values[i].(string)] = values[i+1]
		}
		config.TemplateData, config.PluralCount = data, data["Count"]
	}
	words, err := p.pages.text.localizers[p.Lang].Localize(config)
	if err != nil {
		p.pages.api.Logger.Error("a page lacks words", "key", key, "error", err)
		return key
	}
	return words
}

// Problem returns a refusal in the page's language.
func (p *Page) Problem(refusal *problem.Problem) string {
	if words, ok := p.pages.text.Problems[refusal.Code]; ok && p.Lang == "zh" {
		return words
	}
	return refusal.Detail
}

func chooseLanguage(w http.ResponseWriter, r *http.Request) {
	const year = 365 * 24 * 60 * 60
	http.SetCookie(w, &http.Cookie{Name: httpapi.LanguageCookie, Value: r.PathValue("lang"), Path: "/", MaxAge: year, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, localPath(r.URL.Query().Get("next")), http.StatusSeeOther)
}
