package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func TestFindingAnAlbumByItsPinyin(t *testing.T) {
	s := sitetest.Start(t)
	shelf := func(name, parent string) string {
		return s.Admin.OK("POST /categories", M{"name": M{"en": name}, "parent_id": parent, "pinned": true}).ID()
	}
	tales := shelf("Tales", "")
	classics, history := shelf("Classics", tales), shelf("History", tales)
	s.Publish(M{"title": "三国演义", "author": "罗贯中", "category_id": classics, "price": 2900, "finished": true, "intro": "从桃园结义到三分归晋，三国一百年的金戈铁马。"})
	s.Publish(M{"title": "品<b>三國</b>", "category_id": history, "intro": "Twelve talks on the Three Kingdoms."})
	s.Publish(M{"title": "西游记", "author": "吴承恩", "category_id": classics})
	s.SignUp("ann")

	b := browsertest.Open(s).LogIn("ann").Go("/").See("西游记").Press("History").See("品<b>三國</b>")
	b.Until(`document.querySelector("[name=q]").focus() ?? true`).Do(chromedp.KeyEvent("sg")).Until(`document.querySelectorAll("[role=option]").length === 2`).Shot("suggestions")
	b.Do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Enter)).See("Results for “三国演义”").See("1 found")

	b.Go("/search?q=sanguo").See("2 found").Click(".search-filters .chip").See("Classics").Shot("search")
	b.Resize(390, 800).Scheme("dark").Shot("search-phone").Click(`.search-filters [href*="access=free"]`).See("1 found")
	b.Until(`document.querySelector(".matches strong").innerText === "品<b>三國</b>" && document.querySelector("mark").innerText === "三國"`)

	b.Resize(1280, 900).Scheme("light").Go("/").See("You searched for “sanguo”").Shot("for-you")
	b.Until(`!!(window.confirm = () => true)`).Press("Clear history").Until(`!document.querySelector(".because")`)
	b.Press("Charts").See("西游记").Shot("charts")
}

func TestPromotingAnAlbum(t *testing.T) {
	s := sitetest.Start(t)
	tales := s.Admin.OK("POST /categories", M{"name": M{"en": "Tales"}}).ID()
	s.Publish(M{"title": "The Lantern Keeper", "category_id": tales})

	b := browsertest.Open(s).LogIn("admin").Go("/console/promotions").Fill("find", "lantern").Press("Find").See("The Lantern Keeper").Shot("promote")
	b.Until(`!!(document.querySelector("[name=ends_at]").value = "2099-01-01T12:00")`).Click(`[data-api="POST /admin/promotions"] button`).See("2099")
	b.Go("/search?category=" + tales).See("Promoted")
	b.Go("/console/promotions").Press("Cancel").See("No promotion")
}
