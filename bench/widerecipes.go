package main

import (
	"fmt"
	"regexp"
)

// recipe is what a route or a page needs beyond the least request that the document allows. Each field is optional.
type recipe struct {
	before []string // steps, as a trial takes them
	by     string
	at     string // the path, if the route's own names other things
	body   string
	skip   string // why it is not timed here
}

func after(steps ...string) []string { return steps }

// ownersView matches what any listener may ask for, but only an owner has much of.
var ownersView = regexp.MustCompile(`^/studio|/statistics|/visits|/me/(earnings|payouts)|/export\.zip|^/uploads`)

var fansMark = regexp.MustCompile(`/(like|favourite|rating|subscription|follow)$`)

const (
	someText  = `{"text":"$unique: the second chapter is the best that I have heard this year."}`
	turnOnOTP = `{"secret":"${.secret}","otp":"$otp","password":"$password"}`
	someSeats = `{"seat_ids":["Stalls-7-21","Stalls-7-22"]}`
	vipWish   = `{"kind":"vip","days":30}`
)

func shopRules(refundDays int) string {
	return fmt.Sprintf(`{"refund_days":%d,"refunds_per_year":100,"share_percent":70,"sign_up_gift":0,"vip_share_percent":50}`, refundDays)
}

var (
	withOTP    = after(`newcomer POST /me/totp-secrets`, `newcomer PUT /me/totp `+turnOnOTP)
	withPoints = after(`admin PUT /admin/points {"check_in":50,"week_bonus":20,"spend_per_point":100,"coupon_days":30,"rewards":[{"points":50,"amount":100}]}`,
		`newcomer POST /me/check-ins`)
	withFinalOrder = after(`admin PUT /admin/shop `+shopRules(0), `fan GET /orders/$new_order`, `admin PUT /admin/shop `+shopRules(7))
	withTicket     = after(`fan GET /tickets/$ticket`)
	editedAlbum    = after(`editor PATCH /albums/$album {"intro":"$unique"}`)
)

// recipes are by route, or by "page" and a path. A route is timed once for each that it has, as with several queries.
var recipes = map[string]recipe{
	// What is served beside the API and the pages.
	"page /healthz": {}, "page /readyz": {}, "page /manifest.webmanifest": {}, "page /service-worker.js": {}, "GET /openapi.json": {},
	"page /media/*": {before: after(`admin GET /tracks/$track/playback`), at: "${.url}"},

	// Accounts.
	"POST /accounts":                {by: "stranger", body: `{"username":"$unique","password":"$password"}`},
	"POST /sessions":                {before: after(`fan GET /me`), by: "stranger", body: `{"username":"${.username}","password":"$password"}`},
	"DELETE /sessions/current":      {by: "newcomer"},
	"DELETE /me/sessions":           {before: after(`fan GET /me?$session`)},
	"PATCH /me":                     {body: `{"nickname":"$unique","intro":"I listen on the train."}`},
	"DELETE /me":                    {by: "spare", body: `{"password":"$password"}`},
	"PUT /me/password":              {by: "spare", body: `{"password":"$password","new_password":"$unique $unique"}`},
	"PUT /me/totp":                  {before: withOTP[:1], by: "newcomer", body: turnOnOTP},
	"DELETE /me/totp":               {before: withOTP, by: "newcomer", body: `{"otp":"${.recovery_codes.0}"}`},
	"PUT /me/creator-application":   {by: "newcomer"},
	"POST /recoveries":              {body: `{"key":"$operator_key","user":"$newcomer"}`},
	"POST /password-resets":         {before: after(`admin POST /admin/users/$spare/reset-links`), by: "stranger", body: `{"token":"${.token}","new_password":"$unique $unique"}`},
	"DELETE /admin/users/{id}":      {at: "/admin/users/$spare"},
	"PUT /admin/users/{id}/lock":    {at: "/admin/users/$spare/lock"},
	"DELETE /admin/users/{id}/lock": {at: "/admin/users/$spare/lock"},
	"DELETE /admin/users/{id}/totp": {before: withOTP, at: "/admin/users/$newcomer/totp"},
	"PUT /admin/users/{id}/roles":   {at: "/admin/users/$newcomer/roles", body: `{"roles":["creator"]}`},
	"GET /admin/users":              {}, "GET /admin/users?q=listener": {}, "GET /admin/users?q=nobody": {}, "GET /admin/users?only=moderator": {},
	"DELETE /admin/users/{id}/profile": {before: after(`other PATCH /me {"nickname":"$unique"}`)},
	"PUT /me/notices/mail":             {body: `{"news":false}`},
	"POST /markdown":                   {body: someText},

	"GET /me/creator-application": {before: after(`newcomer GET /me?$creator_application`), by: "newcomer"},
	"page /login":                 {by: "stranger"}, "page /signup": {by: "stranger"},

	// The catalogue.
	"GET /albums": {}, "GET /albums?category=$category": {}, "GET /albums?creator=$admin": {},
	"GET /albums/{id}": {}, "GET /albums/{id} (long)": {at: "/albums/$long_album"},
	"GET /albums/{id}/tracks": {}, "GET /albums/{id}/tracks (long)": {at: "/albums/$long_album/tracks?newest=true"},
	"GET /albums/{id}/listening": {}, "GET /albums/{id}/listening (long)": {at: "/albums/$long_album/listening"},
	"GET /albums/{id}/feed.xml": {}, "GET /albums/{id}/feed.xml (long)": {at: "/albums/$long_album/feed.xml"},
	"page /albums/{id}": {}, "page /albums/{id} (long)": {at: "/albums/$long_album"},
	"page /studio/albums/{id}": {}, "page /studio/albums/{id} (long)": {at: "/studio/albums/$long_album"},
	"POST /albums/{id}/tracks": {}, "POST /albums/{id}/tracks (long)": {at: "/albums/$long_album/tracks"},
	"GET /albums/{id}/podcast":              {by: "admin"},
	"GET /covers/{id}/{file}":               {before: after(`admin PUT /albums/$album/cover @image`, `admin GET /albums/$album`), at: "${.cover_url}"},
	"POST /albums":                          {body: `{"title":"$unique","intro":"A tale in ten parts.","category_id":"$category","access":"paid","price":900}`},
	"PATCH /albums/{id}":                    {body: `{"title":"$unique"}`},
	"DELETE /albums/{id}":                   {before: after(`admin POST /albums {"title":"$unique"}`), at: "/albums/${.id}"},
	"POST /albums/{id}/publish":             {before: after(`admin POST /albums/$album/unpublish`)},
	"PUT /albums/{id}/terms":                {body: `{"access":"paid","price":990,"free_tracks":1}`},
	"PUT /albums/{id}/podcast":              {body: `{"episodic":true}`},
	"PATCH /albums/{id}/tracks":             {body: `{"season":2}`},
	"PUT /albums/{id}/track-order":          {before: after(`admin GET /albums/$album/tracks`), body: `{"track_ids":${.items.#.id|@reverse}}`},
	"DELETE /albums/{id}/edit":              {before: editedAlbum},
	"DELETE /albums/{id}/editors/{user_id}": {at: "/albums/$album/editors/$editor"},
	"POST /invitations/accept":              {before: after(`admin POST /albums/$album/invitations`), body: `{"token":"${.token}"}`},
	"PATCH /tracks/{id}":                    {body: `{"title":"$unique"}`},
	"DELETE /tracks/{id}":                   {before: after(`admin POST /albums {"title":"$unique"}`, `admin POST /albums/${.id}/tracks @audio`), at: "/tracks/${.id}"},
	"DELETE /tracks/{id}/edit":              {before: after(`editor PATCH /tracks/$track {"title":"$unique"}`)},
	"POST /tracks/{id}/move":                {body: `{"number":3}`},
	"PUT /tracks/{id}/transcript":           {body: "@text WEBVTT\n\n00:00.000 --> 00:01.000\n$unique\n"},
	"POST /categories":                      {body: `{"name":{"en":"$unique"}}`},
	"PATCH /categories/{id}":                {body: `{"name":{"en":"$unique"}}`},
	"DELETE /categories/{id}":               {before: after(`admin POST /categories {"name":{"en":"$unique"}}`), at: "/categories/${.id}"},
	"POST /admin/promotions":                {body: `{"album_id":"$album","ends_at":"$soon"}`},
	"POST /admin/reviews/verdicts":          {before: after(`admin GET /admin/reviews?album=$draft`), body: `{"ids":${.items.#.id},"verdict":"approve"}`},
	"POST /admin/reviews/albums/{id}/verdicts": {before: after(`admin GET /admin/reviews?album=$draft`),
		at: "/admin/reviews/albums/$draft/verdicts", body: `{"through":1000000000,"verdict":"approve"}`},

	"PATCH /me (a creator of every album)": {by: "admin", body: `{"nickname":"$unique"}`},
	"GET /me/data":                         {}, "GET /me/data (a creator of every album)": {by: "admin"},
	"page /users/{id}": {}, "page /users/{id} (a creator of every album)": {at: "/users/$admin"},

	// Search.
	"GET /search": {}, "GET /search?q=$word": {}, "GET /search?q=$word&counts=true&details=true": {},
	"GET /search?category=$category&sort=newest": {}, "GET /suggest?q=$word": {}, "page /search?q=$word": {},
	"GET /charts": {}, "GET /charts?by=purchases&category=$category&details=true": {},

	// Listening and feeds.
	"GET /me/progress?track_ids=$track":   {},
	"GET /me/progress/{track_id}":         {before: after(`fan PUT /me/progress/$track {"position_ms":50}`)},
	"PUT /me/progress/{track_id}":         {body: `{"position_ms":50}`},
	"PUT /albums/{id}/player-settings":    {body: `{"speed_percent":150}`},
	"POST /albums/{id}/subscription/seen": {before: after(`fan PUT /albums/$album/subscription`, `admin POST /albums/$album/tracks @audio`)},
	"DELETE /me/queue":                    {before: after(`fan PUT /me/queue/$track {}`)},
	"DELETE /me/history":                  {by: "spare"},
	"DELETE /me/history/{album_id}":       {before: after(`fan GET /me/history`), at: "/me/history/${.items.0.album.id}"},
	"DELETE /me/private-feed":             {before: after(`fan POST /me/private-feed`)},
	"GET /me/private-feed":                {before: after(`fan POST /me/private-feed`)},
	"GET /episodes/{file}":                {at: "/episodes/$track.wav"},
	"GET /feeds/{token}/episodes/{file}":  {at: "/feeds/$feed_token/episodes/$track.wav"},
	"POST /imports":                       {body: `{"albums":[{"title":"$unique"}],"publish":true}`},
	"POST /imports/file-readings":         {at: "/imports/file-readings?name=feed.xml", body: "@text " + podcastFeed},
	"POST /imports/url-readings":          {body: `{"url":"$feed_url"}`},
	"POST /imports/folder-readings":       {body: `{"name":"Tales","files":[{"path":"1.mp3","bytes":9000},{"path":"2.mp3","bytes":9000}]}`},

	"POST /albums/{id}/imported-files": {before: after(`admin POST /imports {"albums":[{"title":"$unique","tracks":[{"key":"1","audio":"$feed_url/1.wav"}]}]}`),
		at: "/albums/${.wanted.0.album_id}/imported-files", body: "@wanted ${.wanted.0}"},

	// Money.
	"POST /quotes":                                  {body: `{"kind":"album","album_id":"$new_album"}`},
	"POST /orders":                                  {body: `{"quote":"$quote","pay_with":"wallet"}`},
	"POST /orders/{id}/refund":                      {at: "/orders/$new_order/refund"},
	"POST /albums/{id}/refunds":                     {before: after(`admin POST /albums/$album/takedown {"reason":"Not theirs"}`)},
	"page /checkout?kind=album&album_id=$new_album": {},
	"POST /vip-plans":                               {body: newPlan},
	"POST /admin/coupons":                           {body: newCoupon},
	"POST /admin/gift-codes":                        {body: newGiftCodes},
	"POST /me/redemptions":                          {before: after(`admin POST /admin/gift-codes ` + newGiftCodes), body: `{"code":"${.codes.0}"}`},
	"POST /admin/grants":                            {body: `{"user":"$other","wish":` + vipWish + `}`},
	"POST /admin/grant-files":                       {at: "/admin/grant-files?wish=" + vipWish, body: "@text user,note\n$other,$unique\n"},
	"POST /admin/wallet-credits":                    {body: `{"user_id":"$other","amount":100,"reason":"Goodwill"}`},
	"POST /admin/payouts":                           {before: withFinalOrder, body: `{"user_id":"$admin","amount":1}`},
	"PUT /admin/shop":                               {body: shopRules(8)},
	"GET /admin/audit/payments?day=$today":          {},
	"GET /admin/orders":                             {}, "GET /admin/orders?q=$other": {}, "GET /admin/orders?q=$order": {},
	"GET /admin/orders.csv": {}, "GET /admin/orders.csv?month=2020-01": {}, "GET /admin/ledger.csv": {}, "GET /admin/ledger.csv?month=2020-01": {},
	"GET /admin/refunds": {}, "GET /admin/refunds?owed=true": {},

	// Venues and vouchers.
	"GET /venues": {}, "GET /venues?near=$place&radius_m=5000": {}, "GET /venues?q=$word": {},
	"POST /venues":               {body: newVenue},
	"PATCH /venues/{id}":         {body: `{"name":"$unique"}`},
	"POST /venues/{id}/reopen":   {before: after(`admin POST /venues/$venue/close`)},
	"PUT /venues/{id}/owner":     {before: after(`admin PUT /admin/users/$other/roles {"roles":["creator"]}`), body: `{"user":"$other"}`},
	"POST /venues/{id}/vouchers": {body: newVoucher},

	"POST /venues/{id}/redemptions": {before: after(`admin POST /venues/$venue/vouchers `+newVoucher, `fan POST /vouchers/${.id}/claims {"pay_with":"wallet"}`, `fan GET /me/vouchers`), body: `{"code":"${.items.0.code}"}`},
	"POST /vouchers/{id}/claims":    {body: `{"pay_with":"wallet"}`},
	"PUT /vouchers/{id}/stock":      {body: `{"stock":200000}`},
	"GET /venue-photos/{id}/{file}": {before: after(`admin GET /venues/$venue?$photo`), at: "${.photos.0.url}"},
	"POST /venue-imports":           {body: `{"venues":[` + newVenue + `]}`},

	// Shows.
	"GET /shows": {}, "GET /shows?q=$word": {}, "GET /shows?city=Beijing&from=$today": {},
	"POST /shows":                    {body: newShow},
	"POST /shows/{id}/publish":       {at: "/shows/$draft_show/publish"},
	"DELETE /shows/{id}":             {at: "/shows/$draft_show"},
	"POST /shows/{id}/orders":        {body: `{"quantity":1,"pay_with":"wallet"}`},
	"POST /shows/{id}/dates":         {body: `{"starts_at":"$soon"}`},
	"POST /shows/{id}/move":          {body: `{"starts_at":"$soon"}`},
	"PUT /shows/{id}/tiers":          {body: `{"tiers":[{"name":"Floor","price":9000,"capacity":100000}]}`},
	"PUT /shows/{id}/layout":         {at: "/shows/$draft_show/layout", body: newLayout},
	"POST /layout-previews":          {body: newLayout},
	"POST /me/holders":               {body: newHolder},
	"POST /shows/{id}/admissions":    {before: withTicket, body: `{"code":"${.code}"}`},
	"POST /doors/{token}/admissions": {before: withTicket, body: `{"code":"${.code}"}`},
	"POST /doors/{token}/searches":   {body: `{"text":"listener"}`},
	"POST /doors/{token}/frames":     {body: "@image"},

	"GET /shows/{id}/plan":                    {at: "/shows/$seated_show/plan"},
	"PUT /shows/{id}/plan":                    {at: "/shows/$draft_show/plan", body: newSeats},
	"DELETE /shows/{id}/plan":                 {at: "/shows/$draft_show/plan"},
	"POST /plan-previews":                     {body: newSeats},
	"POST /shows/{id}/block":                  {at: "/shows/$seated_show/block", body: someSeats},
	"POST /shows/{id}/unblock":                {before: after(`admin POST /shows/$seated_show/block ` + someSeats), at: "/shows/$seated_show/unblock", body: someSeats},
	"PUT /shows/{id}/wait":                    {at: "/shows/$full_show/wait"},
	"DELETE /shows/{id}/wait":                 {at: "/shows/$full_show/wait"},
	"PUT /shows/{id}/waiting-room/me":         {before: after(`admin PUT /shows/$show/waiting-room {"per_minute":100}`)},
	"page /shows/{id}/checkout?n0=2":          {},
	"GET /shows/{id}/posters/{poster}/{file}": {before: after(`admin PUT /shows/$show/cover @image`, `admin GET /shows/$show`), at: "${.poster_url}"},

	// The community.
	"GET /posts": {}, "GET /posts?sort=hot": {}, "GET /posts?author=$other": {}, "GET /posts?about=$venue": {},
	"POST /posts":                 {body: someText},
	"POST /posts (about a show)":  {body: `{"text":"$unique","show_id":"$show"}`},
	"POST /posts/{id}/comments":   {body: someText},
	"POST /albums/{id}/comments":  {body: someText},
	"DELETE /posts/{id}":          {by: "admin"},
	"DELETE /comments/{id}":       {by: "admin"},
	"POST /me/points/collections": {before: withFinalOrder, body: `{"order_ids":["$new_order"]}`},
	"POST /me/points/coupons":     {before: withPoints, by: "newcomer", body: `{"points":50}`},

	// Running the site.
	"PUT /admin/settings":               {before: after(`admin GET /site`), body: `{"name":"$unique","currency":"${.currency}","time_zone":"${.time_zone}"}`},
	"PUT /admin/pages/{id}":             {body: `{"en":"$unique"}`},
	"PUT /admin/schedules/{id}":         {body: `{"times":"5 6 * * *"}`},
	"POST /admin/schedules/{id}/pause":  {before: after(`admin POST /admin/schedules/$schedule/resume`)},
	"POST /admin/schedules/{id}/resume": {before: after(`admin POST /admin/schedules/$schedule/pause`)},
	"POST /admin/timer-moves":           {before: after(`admin GET /admin/timers/$timer`), body: `{"timer":"$timer","subject":"${.items.0.subject}","due":"$soon"}`},
	"PUT /admin/word-list":              {body: `{"words":["$unique"]}`},
	"GET /admin/events":                 {skip: "timed as `storyhall events`"},
	"GET /admin/audit":                  {skip: "timed as `storyhall audit`"},
	"GET /admin/backup":                 {skip: "timed as `storyhall backup`"},
	"POST /admin/replays":               {skip: "timed as `storyhall replay`"},
}
