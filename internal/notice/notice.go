// Package notice words what the site tells people, for the inbox and for e-mail alike.
package notice

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"storyhall/internal/money"
	"storyhall/internal/settings"
	"storyhall/internal/vault"
)

// Kind names a kind of notice.
type Kind string

type wording struct {
	english, chinese string
	news             bool
}

var wordings = map[Kind]wording{}

// Define words a kind of notice. {1} stands for its first argument, {$1} for that as an amount of money, {@1} for
// it as a time, and {*1} for it as sealed text. Call it in this package, in a file of the area's own, so that every node
// can word every notice.
func Define(name, english, chinese string) Kind {
	if _, defined := wordings[Kind(name)]; defined {
		panic("notice: two are named " + name)
	}
	wordings[Kind(name)] = wording{english: english, chinese: chinese}
	return Kind(name)
}

// DefineNews is Define for a notice that people may choose not to get by e-mail.
func DefineNews(name, english, chinese string) Kind {
	kind := Define(name, english, chinese)
	wordings[kind] = wording{english, chinese, true}
	return kind
}

// IsNews reports whether the kind was defined as news.
func (k Kind) IsNews() bool { return wordings[k].news }

// Args spells a notice's arguments for the log: strings, whole numbers and times. One that may be personal
// must be sealed.
func Args(args ...any) (spelled []string) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case time.Time:
			spelled = append(spelled, arg.Format(time.RFC3339))
		case int:
			spelled = append(spelled, strconv.Itoa(arg))
		case int64:
			spelled = append(spelled, strconv.FormatInt(arg, 10))
		case vault.Sealed[string]:
			spelled = append(spelled, string(arg))
		default:
			spelled = append(spelled, arg.(string))
		}
	}
	return spelled
}

var placeholder = regexp.MustCompile(`\{([$@*]?)([1-9])\}`)

// Text words a notice in a language.
func (k Kind) Text(keys vault.Holder, args []string, language string, site settings.Settings) string {
	text := wordings[k].english
	if strings.HasPrefix(language, "zh") {
		text = wordings[k].chinese
	}
	return placeholder.ReplaceAllStringFunc(text, func(place string) string {
		n := int(place[len(place)-2] - '1')
		if n >= len(args) {
			return ""
		}
		if place[1] == '*' {
			return vault.Sealed[string](args[n]).Open(keys)
		}
		if amount, err := strconv.ParseInt(args[n], 10, 64); err == nil && place[1] == '$' {
			return money.Format(amount, site.Currency, language)
		}
		if t, err := time.Parse(time.RFC3339, args[n]); err == nil && place[1] == '@' {
			return t.In(site.Zone()).Format("2006-01-02 15:04")
		}
		return args[n]
	})
}
