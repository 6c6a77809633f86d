package notice

// The notices about shows. Their times are spelled beforehand, in the venue's zone.
var (
	ShowMoved = Define("show_moved", "“{1}” has moved, and now starts at {2}. Your tickets show the venue and stay good; you may refund them until then.",
		"“{1}”的时间或场地有变，现于 {2} 开演。门票仍然有效，场地以票面为准；开演前可申请退票。")
	ShowCancelled  = Define("show_cancelled", "“{1}” is cancelled. Your tickets are refunded in full.", "“{1}”已取消，票款将全额退还。")
	TicketsOffered = Define("tickets_offered", "Tickets for “{1}” are held for you until {2}.", "你候补的“{1}”有票了，将为你保留至 {2}。")
)
