package sitetest

import (
	"bytes"
	"math"
	"time"

	"storyhall/internal/audio"
	"storyhall/internal/client"
)

// Tone returns a WAV file of that length.
func Tone(length time.Duration) []byte {
	const rate = 8000
	samples := make([]int16, length*rate/time.Second)
	for i := range samples {
		samples[i] = int16(8000 * math.Sin(2*math.Pi*440*float64(i)/rate))
	}
	return audio.WAV(samples, rate)
}

// Upload adds a track to an album.
func (u *User) Upload(album, filename string, file []byte) *Answer {
	u.Site.T.Helper()
	return u.Call("POST /albums/"+album+"/tracks", client.Form(filename, bytes.NewReader(file), nil))
}

// Publish has the administrator publish an album with tracks of those titles, two seconds each.
func (s *Site) Publish(fields M, titles ...string) (album string, tracks []string) {
	s.T.Helper()
	album = s.Admin.OK("POST /albums", fields).ID()
	for _, title := range titles {
		tracks = append(tracks, s.Admin.Upload(album, title+".wav", Tone(2*time.Second)).Is(201).ID())
	}
	s.Admin.OK("POST /albums/"+album+"/publish", nil).Has(M{"status": "published"})
	return album, tracks
}

// Credit has the administrator put money in the user's wallet.
func (u *User) Credit(amount int) *User {
	u.Site.T.Helper()
	u.Site.Admin.OK("POST /admin/wallet-credits", M{"user_id": u.ID, "amount": amount, "reason": "test"})
	return u
}

// Balance returns what is in the user's wallet.
func (u *User) Balance() int { return u.OK("GET /me/wallet", nil).Int("balance") }

// Quote returns a quote for a whole album.
func (u *User) Quote(album string) string {
	u.Site.T.Helper()
	return u.OK("POST /quotes", M{"kind": "album", "album_id": album}).Str("quote")
}

// Order pays for a quote from the wallet.
func (u *User) Order(quote string, headers ...string) *Answer {
	u.Site.T.Helper()
	return u.Call("POST /orders", M{"quote": quote, "pay_with": "wallet"}, headers...)
}

// Buy buys a whole album from the wallet.
func (u *User) Buy(album string) *Answer {
	u.Site.T.Helper()
	return u.Order(u.Quote(album)).Is(201).Has(M{"status": "completed"})
}

// Wish asks for a quote and places its order, to be paid in a way.
func (u *User) Wish(wish M, payWith string, headers ...string) *Answer {
	u.Site.T.Helper()
	return u.Call("POST /orders", M{"quote": u.OK("POST /quotes", wish).Str("quote"), "pay_with": payWith}, headers...)
}

// Await waits until a field of an order has a value, and returns the order.
func (u *User) Await(order, field, value string) (answer *Answer) {
	u.Site.T.Helper()
	u.Site.Eventually("the order's "+field+" is "+value, func() bool {
		answer = u.OK("GET /orders/"+order, nil)
		return answer.Str(field) == value
	})
	return answer
}
