package browsertest

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/stretchr/testify/require"

	"storyhall/test/need"
)

// Visit goes to a path as a link would, without loading the scripts again, and waits for its pictures.
func (b *Browser) Visit(path string) *Browser {
	b.t.Helper()
	Eval[bool](b, `performance.clearResourceTimings(), import(new URL("navigation.js", document.querySelector("script[type=module]").src))
		.then(({visit}) => visit(`+strconv.Quote(path)+`)).then(() => true)`)
	return b.Until(settled + ` && [...document.images].every((image) => (image.loading = "eager", image.complete))`)
}

const findFaults = `(() => {
	const { scrollWidth, clientWidth } = document.documentElement;
	const faults = performance.getEntriesByType("resource").filter((e) => e.responseStatus >= 400).map((e) => e.responseStatus + " " + e.name);
	if (scrollWidth > clientWidth) faults.push("scrolls sideways, to " + scrollWidth);
	if (sessionStorage.errors) faults.push(sessionStorage.errors);
	delete sessionStorage.errors;
	performance.clearResourceTimings();
	return faults;
})()`

// Faults returns the requests and scripts that have failed since it was last called, and any sideways scroll.
func (b *Browser) Faults() []string {
	b.t.Helper()
	return Eval[[]string](b, findFaults)
}

const runAxe = `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) =>
	violations.map(({id, nodes: [first]}) => id + ": " + first.html.slice(0, 150) + " " + first.failureSummary))`

// Violations returns what axe-core's default rules find wrong with the page.
func (b *Browser) Violations() []string {
	b.t.Helper()
	if !Eval[bool](b, `"axe" in window`) {
		axe, err := os.ReadFile(filepath.Join("..", "..", "node_modules", "axe-core", "axe.min.js"))
		if os.IsNotExist(err) {
			need.Missing(b.t, "axe-core is missing: run npm ci")
		}
		require.NoError(b.t, err)
		Eval[bool](b, string(axe)+";true")
	}
	return Eval[[]string](b, runAxe)
}
