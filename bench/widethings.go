package main

// things says how to make each kind that the stock lacks or has run out of: the steps, and last the thing itself.
var things = map[string][]string{
	"user":    {"$other"},
	"people":  {"$other"},
	"trusted": {"$other"},
	"session": {`fan GET /me`, `stranger POST /sessions {"username":"${.username}","password":"$password"}`, "${.id}"},
	"captcha": {`stranger GET /captchas/new`, "${.id}"},

	"creator_application": {`newcomer PUT /me/creator-application {"pitch":"I tell stories."}`, "$newcomer"},

	"category":   {`admin POST /categories {"name":{"en":"$unique"}}`, "${.id}"},
	"new_album":  {`admin POST /albums {"title":"Tales","access":"paid","price":900}`, `admin POST /albums/${.id}/publish`, "${.id}"},
	"album":      {`admin POST /albums/$new_album/tracks @audio`, "$new_album"},
	"track":      {`admin GET /albums/$album/tracks`, "${.items.0.id}"},
	"upload":     {`admin POST /albums/$album/uploads`, "${.id}"},
	"editor":     {`admin POST /albums/$album/invitations`, `other POST /invitations/accept {"token":"${.token}"}`, "$other"},
	"feed_token": {`fan POST /me/private-feed`, "${.token}"},
	"promotion":  {`admin POST /admin/promotions {"album_id":"$album","ends_at":"$soon"}`, "${.id}"},
	// A draft is an album that waits for a moderator.
	"draft": {`admin PUT /admin/users/$other/roles {"roles":["creator"]}`, `admin DELETE /admin/trusted/$other`,
		`other POST /albums {"title":"$unique"}`, `other POST /albums/${.id}/publish`, "${.id}"},

	"quote":     {`fan POST /quotes {"kind":"album","album_id":"$new_album"}`, "${.quote}"},
	"order":     {`fan GET /me/orders`, "${.items.7.id}"},
	"new_order": {`fan POST /orders {"quote":"$quote","pay_with":"wallet"}`, "${.id}"},
	"coupon":    {`admin POST /admin/coupons ` + newCoupon, "${.id}"},
	"gift_code": {`admin POST /admin/gift-codes ` + newGiftCodes, "${.id}"},
	"vip_plan":  {`admin POST /vip-plans ` + newPlan, "${.id}"},

	"venue":   {`admin POST /venues ` + newVenue, "${.id}"},
	"photo":   {`admin POST /venues/$venue/photos @image`, `admin POST /venues/$venue/photos @image`, `admin GET /venues/$venue`, "${.photos.1.id}"},
	"voucher": {`admin POST /venues/$venue/vouchers ` + newVoucher, "${.id}"},

	"show":       {`admin POST /shows/$draft_show/publish`, "$draft_show"},
	"draft_show": {`admin POST /shows ` + newShow, "${.id}"},
	"seated_show": {`admin PUT /shows/$draft_show/layout ` + newLayout,
		`admin PUT /shows/$draft_show/tiers {"tiers":[{"name":"Seat","price":8000,"category":"Stalls"}]}`, `admin POST /shows/$draft_show/publish`, "$draft_show"},
	"full_show": {`admin PUT /shows/$draft_show/tiers {"tiers":[{"name":"Floor","price":8000,"capacity":1}]}`, `admin POST /shows/$draft_show/publish`,
		`other POST /shows/$draft_show/orders {"quantity":1,"pay_with":"wallet"}`, "$draft_show"},
	"ticket":     {`fan POST /shows/$show/orders {"quantity":1,"pay_with":"wallet"}`, `fan GET /me/tickets`, "${.items.0.id}"},
	"holder":     {`fan POST /me/holders ` + newHolder, "${.id}"},
	"door":       {`admin POST /shows/$show/doors {"name":"North"}`, "${.id}"},
	"door_token": {`admin POST /shows/$show/doors {"name":"North"}`, "${.token}"},

	"post":    {`other POST /posts {"text":"$unique"}`, "${.id}"},
	"comment": {`other POST /albums/$album/comments {"text":"$unique"}`, "${.id}"},

	"schedule": {"bloom"},
	"timer":    {`admin GET /admin/timers`, "${.items.0.name}"},
	"history":  {"$other"},
	"page":     {`admin PUT /admin/pages/refunds {"en":"$unique"}`, "refunds"},
}

// The bodies that both make a thing and are timed.
const (
	newCoupon    = `{"title":"Spring","code":"$unique","percent":10}`
	newGiftCodes = `{"count":10,"wish":{"kind":"vip","days":30}}`
	newPlan      = `{"name":"$unique","months":1,"price":1500}`
	newVenue     = `{"name":"$unique","city":"Beijing","lat":39.9,"lon":116.39}`
	newVoucher   = `{"title":"Tea for two","price":800,"face_value":1000,"stock":100}`
	newShow      = `{"title":"$unique","venue_id":"$venue","starts_at":"$soon","tiers":[{"name":"Floor","price":8000,"capacity":500}]}`
	newLayout    = `{"sections":[{"name":"Stalls","rows":40,"seats":50}]}`
	newHolder    = `{"name":"Li Hua","id_kind":"passport","id_number":"E$number"}`
	newSeats     = `{"zones":[{"rows":[{"row_number":"1","seats":[{"seat_number":"1","category":"Box","position":{"x":0,"y":0}}]}]}]}`
)

// bodiesByType are what a route gets that takes a file.
var bodiesByType = map[string]string{
	"image/*": "@image", "multipart/form-data": "@audio", "application/offset+octet-stream": "@part",
}

// podcastFeed is read, and nothing that it names is fetched.
const podcastFeed = `<rss version="2.0"><channel><title>Night Ferry</title><item><title>Part 1</title><guid>1</guid>` +
	`<enclosure url="http://podcast.invalid/1.mp3" length="16044" type="audio/mpeg"/></item></channel></rss>`
