package listening

import (
	"storyhall/commands"
	"storyhall/events"
)

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Perform(api, "DELETE /me/history", "Clear my history", commands.Listener, ClearHistory)
	commands.Perform(api, "DELETE /me/history/{album_id}", "Take an album out of my history", commands.Listener, ClearHistory)
	commands.Perform(api, "PUT /me/queue/{track_id}", "Queue a track, or move it", commands.Listener, Queue)
	commands.Perform(api, "DELETE /me/queue/{track_id}", "Take a track out of my queue", commands.Listener, Unqueue)
	commands.Perform(api, "DELETE /me/queue", "Empty my queue", commands.Listener, Unqueue)
	commands.Perform(api, "PUT /albums/{id}/player-settings", "Set my speed and skips for an album", commands.Listener, Set)
	commands.Perform(api, "PUT /albums/{id}/subscription", "Subscribe to an album", commands.Listener, Subscribe)
	commands.Perform(api, "DELETE /albums/{id}/subscription", "Unsubscribe from an album", commands.Listener, Unsubscribe)
	commands.Perform(api, "POST /albums/{id}/subscription/seen", "Mark an album's new tracks as seen", commands.Listener, SeeNewTracks)

	Albums.ServeComments(api)
	Albums.ServeRatings(api)
	Albums.ServeMarks(api, events.Like, events.Favourite)
	Tracks.ServeMarks(api, events.Like, events.Favourite)
}
