package catalog

import "storyhall/commands"

// Routes serves the area's commands.
func Routes(api *commands.API, uploads Uploads) {
	commands.Handle(api, "POST /albums", "Create an album", commands.Creator, Create, commands.Creates)
	commands.Handle(api, "POST /albums/{id}/publish", "Publish an album", AlbumOwner, Publish)
	commands.Handle(api, "POST /albums/{id}/unpublish", "Unpublish an album", AlbumOwner, Unpublish)
	commands.Handle(api, "POST /albums/{id}/takedown", "Take an album down", commands.Moderator, TakeDown)
	commands.Prepare(api, "POST /albums/{id}/tracks", "Upload a track", AlbumOwner, uploads.addTrack, commands.Creates, trackForm)
}
