package browser_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/require"

	"storyhall/test/browsertest"
	"storyhall/test/logintest"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func TestFromLoggingInAtCheckoutToErasure(t *testing.T) {
	s := logintest.StartSite(t)
	album, _ := s.Publish(M{"title": "The Lantern Keeper", "access": "paid", "price": 1890}, "Dusk")
	s.Providers.As(logintest.Visitor{ID: "7"})
	b := browsertest.Open(s.Site).Go("/checkout?kind=album&album_id=" + album).See("Forgot your password?").Shot("login")
	b.Press("Campus ID").See("18.90")

	b.Go("/me/security").Fill("to", "138 0013 8000").Press("Send code").See("on its way")
	b.Fill("code", s.Received("13800138000")).Press("Verify and link").See("+8613800138000").Press("Set up").See("Scan this").Shot("security")
	otp, err := totp.GenerateCode(browsertest.Eval[string](b, `document.querySelector(".scan code").textContent`), time.Now())
	require.NoError(t, err)
	b.Fill("otp", otp).Press("Turn on").See("Keep these")
	recovery := strings.Fields(browsertest.Eval[string](b, `document.querySelector(".recovery-codes").innerText`))
	b.Press("I have kept them").See("10 recovery codes")

	b.Go("/login?again=1&next=/me/security/sessions").Press("With a code").Fill("to", "13800138000").Press("Send code").See("on its way")
	b.Fill("code", s.Received("13800138000")).Shot("login-code").Press("Log in").Fill("otp", recovery[0]).Press("Log in").See("End all others").Shot("sessions")

	b.Go("/me/account").Fill("nickname", "Night owl").Fill("intro", "I listen when the house is asleep.").Press("Save").See("Night owl").Shot("account")
	b.Press("Night owl").See("Edit profile").Shot("profile").Press("Edit profile").Press("Erase my account").See("Log in")
	s.Admin.OK("GET /admin/users", nil).Has(M{"items.#": 1})
}

func TestTheConsoleLooksAfterPeopleAndLimits(t *testing.T) {
	s := sitetest.Start(t, "--rate-limits", "on")
	solve := logintest.CaptchaSolver(s)
	ann := s.SignUp("ann")
	b := browsertest.Open(s).LogIn("admin").Resize(1100, 800).Go("/console/people").Shot("people").Fill("q", "ANN").Press("Find")
	b.Until(`document.querySelectorAll(".list a").length == 1`).Click(".list a").Click("[value=creator]").Press("Save").See("Saved")
	ann.OK("GET /me", nil).Has(M{"roles": `["listener","creator"]`})
	b.Fill("reason", "Spam").Press("Lock the account").Press("Unlock").See("Lock the account").Press("Make a reset link").See("/reset#").Shot("person")
	link := browsertest.Eval[string](b, `document.querySelector("output").innerText`)

	b.Go("/console/limits").Press("Add a captcha for a hot sale").Click("[data-remove]").Press("Save limits").See("Saved").Shot("limits")
	s.Admin.OK("GET /admin/rate-limits", nil).Has(M{"limits.0.by": "account", `limits.#(on=="POST /orders").captcha`: true})

	b.Resize(390, 844).Go(strings.TrimPrefix(link, s.URL)).Fill("new_password", "a new and longer one").Press("Set password").See("Your password is set")
	for range 5 {
		s.Stranger.Call("POST /sessions", M{"username": "ann", "password": "a wrong guess"})
	}
	b.Go("/login?again=1").Fill("username", "ann").Fill("password", "a new and longer one").Press("Log in")
	b.Until(`document.querySelector("dialog img")?.naturalWidth`).Shot("captcha")
	id := strings.Split(browsertest.Eval[string](b, `document.querySelector("dialog img").getAttribute("src")`), "/")[4]
	b.Until(`document.querySelector("[name=captcha]").value = "` + solve(id) + `", document.querySelector("[value=solved]").click(), true`)
	b.Until(`document.querySelector("#page").dataset.user == "` + ann.ID + `"`)
}

func TestInsideWeChatABuyerFetchesAnOpenIDAndPicksAnAvatar(t *testing.T) {
	s := logintest.StartSite(t, paytest.StartWeChat(t, "wechat").Flags()...)
	album, _ := s.Publish(M{"title": "The Lantern Keeper", "access": "paid", "price": 1890}, "Dusk")
	ann := s.SignUp("ann")
	s.Providers.As(logintest.Visitor{ID: "7"})
	b := browsertest.Open(s.Site).LogIn("ann").InWeChat()
	b.Go("/checkout?kind=album&album_id=" + album).Click("[data-module=checkout] [type=submit]:enabled").Until(`document.querySelector("[data-jsapi]")`)
	ann.OK("GET /me/data", nil).Has(M{"linked_accounts.wechat_payments.id": "wechat-7", "account.ways.#": 1})

	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 90, 60))))
	file := filepath.Join(t.TempDir(), "me.png")
	require.NoError(t, os.WriteFile(file, picture.Bytes(), 0o600))
	b.Go("/me/account").Do(chromedp.SetUploadFiles(chromedp.CSS("[name=avatar]"), []string{file}))
	b.Until(`document.querySelector("main img.avatar")?.naturalWidth`)
	b.Click(`[data-api="DELETE /me/avatar"]`).Until(`document.querySelector("main span.avatar")`)
}
