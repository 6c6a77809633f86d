// Package browsertest drives a site in Chromium.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"storyhall/test/need"
	"storyhall/test/sitetest"
)

// Browser is one device, with cookies of its own. It starts as a phone, in English. An error in a script or on the console,
// or a breach of the content security policy, fails the test.
type Browser struct {
	Ctx  context.Context
	site *sitetest.Site
	t    testing.TB
}

const watchErrors = `
	const note = (what) => sessionStorage.errors = (sessionStorage.errors ?? "") + what + "\n";
	addEventListener("error", (e) => note(e.message));
	console.error = (...parts) => note(parts.join(" "));
	addEventListener("unhandledrejection", (e) => note(e.reason));
	addEventListener("securitypolicyviolation", (e) => note(e.violatedDirective + " " + e.blockedURI));
	window.confirm = () => true;`

// Open starts a browser on the site's home page, with any further flags.
func Open(site *sitetest.Site, flags ...chromedp.ExecAllocatorOption) *Browser {
	t := site.T
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need.Program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("autoplay-policy", "no-user-gesture-required"), chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), append(options, flags...)...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &Browser{ctx, site, t}
	t.Cleanup(func() {
		defer stopBrowser()
		defer closeTab()
		if t.Failed() {
			b.Shot("failed-" + strings.ReplaceAll(t.Name(), "/", "-"))
		}
		require.Empty(t, Eval[string](b, `sessionStorage.errors ?? ""`))
	})
	b.Resize(390, 844)
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: "{" + watchErrors + "}"})
	require.NoError(t, err)
	return b.Go("/")
}

// Do runs chromedp's actions.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) *Browser {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.Ctx, steps...))
	return b
}

// Eval returns the value of a script, awaited.
func Eval[T any](b *Browser, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.Ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err, script)
	return value
}

// Until waits until a script's value is true.
func (b *Browser) Until(script string) *Browser {
	b.t.Helper()
	b.site.Eventually(script, func() bool {
		holds, _ := chromedp.Run(b.Ctx, chromedp.Evaluate[bool]("Boolean("+script+")")) // it fails while a page loads
		return holds
	})
	return b
}

const settled = `document.querySelector("#page[aria-busy=false]") && !document.querySelector("form[aria-busy=true]")`

// Go loads a path of the site.
func (b *Browser) Go(path string) *Browser {
	b.t.Helper()
	return b.Do(chromedp.Navigate(b.site.URL + path)).Until(settled)
}

// See waits until the page shows some words.
func (b *Browser) See(words string) *Browser {
	b.t.Helper()
	return b.Until(settled + " && document.body.innerText.includes(" + strconv.Quote(words) + ")")
}

// Click waits for the first visible element that a selector finds, and clicks it.
func (b *Browser) Click(selector string) *Browser {
	b.t.Helper()
	return b.use(selector, "true", "e.click()")
}

// Press is Click for the link or button whose words or label are these.
func (b *Browser) Press(words string) *Browser {
	b.t.Helper()
	return b.use("main :is(a, button, summary, label), a, button, summary",
		fmt.Sprintf("[e.innerText.trim(), e.ariaLabel].includes(%q)", words), "e.click()")
}

// Fill sets the value of the control with a name.
func (b *Browser) Fill(name, value string) *Browser {
	b.t.Helper()
	return b.use(fmt.Sprintf("[name=%q]", name), "true",
		fmt.Sprintf(`e.focus(); e.value = %q; for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}))`, value))
}

// use acts on the first usable element, preferring one in the page's body to one in its frame.
func (b *Browser) use(selector, condition, act string) *Browser {
	b.t.Helper()
	return b.Until(fmt.Sprintf(`%s && (() => {
		const all = [...document.querySelectorAll(%q)].filter((e) => e.checkVisibility() && !e.disabled && %s);
		const e = all.find((e) => e.closest("main")) ?? all[0];
		if (e) { %s }
		return e;
	})()`, settled, selector, condition, act))
}

// LogIn logs in through the page.
func (b *Browser) LogIn(username string) *Browser {
	b.t.Helper()
	return b.Go("/login").Fill("username", username).Fill("password", sitetest.Password).Press("Log in").
		Until(`document.querySelector("#page[aria-busy=false]").dataset.user`)
}

// Switch logs in without the page, and loads the home page.
func (b *Browser) Switch(username, password string) *Browser {
	b.t.Helper()
	require.True(b.t, Eval[bool](b, fmt.Sprintf(`fetch("/api/v1/sessions", {method: "POST", headers: {"Content-Type": "application/json"},
		body: JSON.stringify({username: %q, password: %q})}).then(({ok}) => ok)`, username, password)))
	return b.Go("/")
}

// Resize sets the size of the window.
func (b *Browser) Resize(width, height int64) *Browser {
	return b.Do(chromedp.EmulateViewport(width, height))
}

// Scheme asks for the "light" or the "dark" design.
func (b *Browser) Scheme(scheme string) *Browser {
	_, err := chromedp.Call(b.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(b.t, err)
	return b
}

// InWeChat makes the browser say that it is WeChat's own.
func (b *Browser) InWeChat() *Browser {
	const agent = "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0 Mobile Safari/537.36 MicroMessenger/8.0.50"
	_, err := chromedp.Call(b.Ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: agent})
	require.NoError(b.t, err)
	return b
}

// Shot saves a screenshot in the folder that STORYHALL_SCREENSHOTS names, if it is set.
func (b *Browser) Shot(name string) *Browser {
	if dir := os.Getenv("STORYHALL_SCREENSHOTS"); dir != "" {
		image, err := chromedp.Run(b.Ctx, chromedp.FullScreenshot(100))
		require.NoError(b.t, err)
		require.NoError(b.t, os.MkdirAll(dir, 0o755))
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), image, 0o644))
	}
	return b
}
