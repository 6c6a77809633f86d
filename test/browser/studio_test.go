package browser_test

import (
	"testing"
	"time"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

const chooseCover = `new Promise((done) => {
	const canvas = Object.assign(document.createElement("canvas"), {width: 60, height: 40}), pen = canvas.getContext("2d");
	pen.fillStyle = "teal";
	pen.fillRect(0, 0, 60, 40);
	canvas.toBlob((blob) => {
		const chosen = new DataTransfer(), input = document.querySelector("[name=cover]");
		chosen.items.add(new File([blob], "cover.png"));
		input.files = chosen.files;
		done(input.dispatchEvent(new Event("change")));
	});
})`

func TestFromApplyingToAPublishedAlbumInTheStudio(t *testing.T) {
	s := sitetest.Start(t)
	ann := s.SignUp("ann")
	b := browsertest.Open(s).LogIn("ann").Go("/studio").Fill("pitch", "Sea stories").Press("Send the application").See("waiting for a moderator").Shot("apply")
	s.Admin.OK("POST /creator-applications/"+ann.ID+"/approve", nil)

	b.Go("/studio").Press("New album").See("Introduction").Fill("title", "The Lantern Keeper").Fill("intro", "A light")
	b.Until(`document.querySelector("[name=intro]").select() ?? true`).Press("Bold").Press("Preview").Until(`document.querySelector(".rich strong")`)
	b.Fill("category_id", "mystery").Press("Solo").Shot("new-album").Press("Create the album").See("Draft")
	album := ann.OK("GET /studio/albums", nil).Has(M{"items.0.tag_ids.0": "solo", "items.0.intro": "**A light**"}).Str("items.0.id")
	for _, name := range []string{"dawn.wav", "dusk.wav", "night.wav"} {
		ann.Upload(album, name, sitetest.Tone(time.Second)).Is(201)
	}

	b.Press("Details").See("Cover").Fill("author", "Ann Keeper")
	browsertest.Eval[bool](b, chooseCover)
	b.See("Remove the cover").Until(`document.querySelector("[name=author]").value`).Press("Save").See("Saved").Resize(1200, 800).Shot("details")
	b.Press("Price").Press("Paid").Fill("price", "18.90").Fill("free_tracks", "1").Shot("terms").Press("Save")
	b.Press("Editors").Press("Invite an editor").Until(`document.querySelector("[readonly]").value.includes("/studio/join?token=")`)

	b.Press("Tracks").Press("Move down").Press("Edit many tracks").Fill("title", "{n}. {title}").Shot("tracks").Press("Apply").Resize(390, 844)
	b.See("1. dusk").Shot("tracks-phone").Click(".studio-tracks a").Fill("chapters", "soon").Press("Save").See("Line 1 of the chapters")
	b.Fill("chapters", "0:00 Wind\n\n0：00.5 - Rain").Press("Save").Until(`document.querySelector("[name=chapters]").value.includes("0:00.500 Rain")`).Shot("track")

	b.Press("The Lantern Keeper").Press("Publish").See("Unpublish")
	s.Admin.OK("POST /admin/reviews/albums/"+album+"/verdicts", M{"verdict": "approve", "through": 1 << 40})
	b.Go("/categories").Shot("categories").Press("Fiction").Press("Solo").Shot("category").Click(".tile").See("18.90").See("Ann Keeper").Shot("album-phone")
	b.Until(`document.querySelector("img.cover").naturalWidth === 480`).Resize(1200, 800).Shot("album-wide").Press("Notes and chapters").See("Rain")
}

func TestTheConsoleEditsCategoriesAndAnswersApplications(t *testing.T) {
	s := sitetest.Start(t)
	s.SignUp("ann").OK("PUT /me/creator-application", M{"pitch": "Sea stories"})
	b := browsertest.Open(s).LogIn("admin").Go("/console/applications").See("Sea stories").Shot("applications").Press("Approve").See("Nobody is waiting")

	b.Go("/console/categories").Fill("name.en", "Voyages").Press("Add").See("Voyages").Click(".list li:last-child a").Press("Add a group")
	b.Until(`[...document.querySelectorAll(".tag-group [lang=en]")].map((input, i) => input.value = ["Sea", "Arctic"][i]).length`)
	b.Press("Save the tags").See("Saved").Shot("tag-groups").Go("/categories").Press("Voyages").See("Arctic")
}
