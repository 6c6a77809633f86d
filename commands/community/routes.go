package community

import (
	"storyhall/commands"
	"storyhall/commands/pictures"
	"storyhall/events"
	"storyhall/internal/media"
)

// Routes serves the area's own commands.
func Routes(api *commands.API, files *media.Library) {
	commands.Perform(api, "DELETE /comments/{id}", "Delete a comment", commands.Listener, DeleteComment)
	Comments.ServeMarks(api, events.Like)
	Comments.serveReports(api)

	commands.Prepare(api, "POST /photos", "Upload a photo for a post", commands.Listener, uploadPhoto(files), commands.Creates, pictures.Body)
	commands.Handle(api, "POST /posts", "Write a post", commands.Listener, Write, commands.Creates)
	commands.Perform(api, "DELETE /posts/{id}", "Delete a post", commands.Listener, DeletePost)
	Posts.ServeMarks(api, events.Like)
	Posts.ServeComments(api)
	Posts.serveReports(api)

	commands.Perform(api, "PUT /users/{id}/follow", "Follow somebody", commands.Listener, Follow)
	commands.Perform(api, "DELETE /users/{id}/follow", "Stop following somebody", commands.Listener, Unfollow)

	commands.Handle(api, "POST /me/check-ins", "Check in for today", commands.Listener, CheckIn)
	commands.Handle(api, "POST /me/points/collections", "Collect the points of my purchases", commands.Listener, Collect)
	commands.Handle(api, "POST /me/points/coupons", "Buy a coupon with points", commands.Listener, BuyCoupon, commands.Creates)
	commands.Perform(api, "PUT /admin/points", "Change the rules about points", commands.Administrator, ConfigurePoints)
}
