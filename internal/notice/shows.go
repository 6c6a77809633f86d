package notice

// The notices about shows. Their times are spelled beforehand, in the venue's zone.
var (
	ShowMoved = Define("show_moved", "“{1}” has moved, and now starts at {2}. Your tickets show the venue and stay good; you may refund them until then.",
		"“{1}”的时间或场地有变，现于 {2} 开演。门票仍然有效，场地以票面为准；开演前可申请退票。")
	ShowCancelled = Define("show_cancelled", "“{1}” is cancelled. Your tickets are refunded in full.", "“{1}”已取消，票款将全额退还。")
	ShowLostVenue = Define("show_lost_venue", "“{1}” is unpublished, as its venue was rejected or taken down. Its tickets stay good: move the show and publish it again, or cancel it.",
		"“{1}”的场地未通过审核或已被下架，演出随之停售。已售门票仍然有效：请更换场地后重新发布，或取消演出。")
	TicketsOffered = Define("tickets_offered", "Tickets for “{1}” are held for you until {2}.", "你候补的“{1}”有票了，将为你保留至 {2}。")
)
