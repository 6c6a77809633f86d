package httpapi

import (
	"net/http"

	"golang.org/x/text/language"
)

// LanguageCookie holds the language that somebody has chosen over their browser's.
const LanguageCookie = "storyhall_lang"

var matcher = language.NewMatcher([]language.Tag{language.English, language.Chinese, language.TraditionalChinese})

// Language returns the language that a request asks for: "en" or "zh".
func Language(r *http.Request) string {
	var chosen string
	if cookie, err := r.Cookie(LanguageCookie); err == nil {
		chosen = cookie.Value
	}
	if _, index := language.MatchStrings(matcher, chosen, r.Header.Get("Accept-Language")); index > 0 {
		return "zh"
	}
	return "en"
}
