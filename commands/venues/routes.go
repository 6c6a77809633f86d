package venues

import (
	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/orders"
	"storyhall/commands/pictures"
	"storyhall/internal/media"
	"storyhall/internal/order"
)

// Routes serves the area's commands.
func Routes(api *commands.API, shop orders.Shop, library *media.Library) {
	commands.Handle(api, "POST /venues", "Add a venue", commands.Creator, Create, commands.Creates)
	commands.Handle(api, "POST /venue-imports", "Add the venues of a file that are not there yet", commands.Creator, Import)
	commands.Handle(api, "PATCH /venues/{id}", "Edit a venue", Owner, Edit)
	commands.Handle(api, "DELETE /venues/{id}/edit", "Drop a venue's edit that has not passed review", Owner, DropEdit)
	commands.Prepare(api, "POST /venues/{id}/photos", "Add a photo to a venue", Owner, catalog.CoverRoute(library, AddPhoto), pictures.Body)
	commands.Handle(api, "DELETE /venues/{id}/photos/{photo_id}", "Remove a venue's photo", Owner, RemovePhoto)
	commands.Handle(api, "POST /venues/{id}/photos/{photo_id}/first", "Put a venue's photo first", Owner, FeaturePhoto)
	commands.Handle(api, "POST /venues/{id}/close", "Close a venue", Owner, Close)
	commands.Handle(api, "POST /venues/{id}/reopen", "Reopen a venue", Owner, Reopen)
	commands.Handle(api, "POST /venues/{id}/takedown", "Take a venue down", commands.Moderator, TakeDown)
	commands.Perform(api, "PUT /venues/{id}/owner", "Hand a venue over", commands.Administrator, HandOver)
	Target.ServeRatings(api)

	commands.Handle(api, "POST /venues/{id}/vouchers", "Put a voucher on sale", Owner, Issue, commands.Creates)
	commands.Handle(api, "PUT /vouchers/{id}/stock", "Change a voucher's stock", voucherOwner, Restock)
	commands.Handle(api, "POST /vouchers/{id}/withdraw", "End a voucher's sale", voucherOwner, Withdraw)
	commands.Handle(api, "POST /venues/{id}/redemptions", "Redeem a guest's voucher", Owner, Redeem)
	commands.Prepare(api, "POST /vouchers/{id}/claims", "Claim a voucher", commands.Listener,
		func(r *commands.Request, c ClaimVoucher) (commands.Decision[order.Summary], error) {
			return Claim(shop, c.ID, c.Method(r)), nil
		}, commands.Creates)
}
