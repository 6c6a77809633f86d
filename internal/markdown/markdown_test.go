package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyTextAndLinksAreLeft(t *testing.T) {
	for source, want := range map[string]string{
		"**a**\nb":                                   "<p><strong>a</strong><br>\nb</p>",
		"[a](https://example.org)":                   `<p><a href="https://example.org" rel="nofollow noreferrer">a</a></p>`,
		"[a](javascript:alert(1))":                   "<p>a</p>",
		"![a](https://example.org/a.png)":            "<p></p>",
		`<p onclick="x()" data-api="DELETE /me">a`:   "<p>a",
		"<script>x()</script><style>p{}</style>":     "",
		"1 < 2 & 3":                                  "<p>1 &lt; 2 &amp; 3</p>",
		"</div></div>a<div><form><button>b</button>": "ab",
	} {
		require.Equal(t, want, HTML(source), source)
	}
}

func TestNestingAndRepeatedAddressesAreBounded(t *testing.T) {
	require.Equal(t, maxDepth, strings.Count(HTML(strings.Repeat(">", 20_000)+"a"), "<blockquote>"))
	for _, start := range []string{"", "> "} {
		rendered := HTML(start + strings.Repeat("- ", 10_000) + "a\n\n- b")
		require.Equal(t, maxDepth/2, strings.Count(rendered, "<ul>")-len(start)/2)
		require.Contains(t, rendered, "- - a")
	}
	rendered := HTML("[a]: https://example.org/" + strings.Repeat("x", 9000) + "\n\n" + strings.Repeat("[a] ", 2700))
	require.Less(t, len(rendered), 100_000)
	require.Contains(t, rendered, `<a href="https://example.org/x`)
}

func TestReviewReadsWhatAListenerReadsAndWhereLinksLead(t *testing.T) {
	require.Equal(t, "casino here (https://example.org/?a&b)", ForReview("ca*si*n&#111; [here](https://example.org/?a&b)"))
}
