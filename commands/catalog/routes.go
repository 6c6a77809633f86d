package catalog

import (
	"storyhall/commands"
	"storyhall/commands/pictures"
)

// Routes serves the area's commands.
func Routes(api *commands.API, uploads Uploads) {
	commands.Handle(api, "POST /albums", "Create an album", commands.Creator, Create, commands.Creates)
	commands.Handle(api, "PATCH /albums/{id}", "Edit an album", AlbumEditor, Edit)
	commands.Perform(api, "DELETE /albums/{id}", "Delete an album that was never published", AlbumOwner, Delete)
	commands.Perform(api, "DELETE /albums/{id}/edit", "Drop an album's edit that has not passed review", AlbumEditor, DropEdit)
	commands.Handle(api, "PUT /albums/{id}/terms", "Set who may hear an album, and its price", AlbumOwner, Offer)
	commands.Prepare(api, "PUT /albums/{id}/cover", "Set an album's cover", AlbumEditor, CoverRoute(uploads.Media, setAlbumCover), pictures.Body)
	commands.Handle(api, "DELETE /albums/{id}/cover", "Remove an album's cover", AlbumEditor, removeAlbumCover)
	commands.Handle(api, "POST /albums/{id}/publish", "Publish an album", AlbumEditor, Publish)
	commands.Handle(api, "POST /albums/{id}/unpublish", "Unpublish an album", AlbumOwner, Unpublish)
	commands.Handle(api, "POST /albums/{id}/takedown", "Take an album down", commands.Moderator, TakeDown)

	commands.Prepare(api, "POST /albums/{id}/tracks", "Upload a track", AlbumEditor, uploads.addTrack, commands.Creates, trackForm)
	commands.Prepare(api, "PATCH /albums/{id}/tracks", "Retitle, number, free or schedule many tracks", AlbumEditor, prepareBulkEdit)
	commands.Perform(api, "PUT /albums/{id}/track-order", "Put tracks in a given order", AlbumEditor, Reorder)
	commands.Perform(api, "POST /albums/{id}/sort", "Sort an album's tracks", AlbumEditor, Sort)
	commands.Perform(api, "POST /tracks/{id}/move", "Move a track to another number", TrackEditor, Move)
	commands.Handle(api, "PATCH /tracks/{id}", "Edit a track", TrackEditor, EditTrack)
	commands.Perform(api, "DELETE /tracks/{id}", "Delete a track", TrackEditor, DeleteTrack)
	commands.Perform(api, "DELETE /tracks/{id}/edit", "Drop a track's edit that has not passed review", TrackEditor, DropTrackEdit)
	commands.Prepare(api, "PUT /tracks/{id}/cover", "Set a track's cover", TrackEditor, CoverRoute(uploads.Media, setTrackCover), pictures.Body)
	commands.Handle(api, "DELETE /tracks/{id}/cover", "Remove a track's cover", TrackEditor, removeTrackCover)

	commands.Handle(api, "POST /albums/{id}/invitations", "Invite an editor", AlbumOwner, Invite, commands.Creates, commands.Secret)
	commands.Handle(api, "POST /invitations/accept", "Become an album's editor", commands.Listener, Accept)
	commands.Perform(api, "DELETE /albums/{id}/editors/{user_id}", "Remove an editor, or leave", AlbumEditor, RemoveEditor)

	commands.Perform(api, "PUT /me/creator-application", "Apply to be a creator", commands.Listener, Apply)
	commands.Perform(api, "POST /creator-applications/{id}/approve", "Make an applicant a creator", commands.Moderator, Approve)
	commands.Perform(api, "POST /creator-applications/{id}/decline", "Turn an applicant down", commands.Moderator, Decline)

	commands.Handle(api, "POST /categories", "Add a category", commands.Administrator, AddCategory, commands.Creates)
	commands.Perform(api, "PATCH /categories/{id}", "Edit a category and its tag groups", commands.Administrator, EditCategory)
	commands.Perform(api, "DELETE /categories/{id}", "Delete an empty category", commands.Administrator, DeleteCategory)
}
