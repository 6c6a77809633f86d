package notice

// The notices about money.
var (
	Receipt      = Define("receipt", "Receipt: you paid {$2} for “{1}”.", "收据：你已支付 {$2}，购买“{1}”。")
	TopUpReceipt = Define("topup_receipt", "Receipt: you added {$2} to your wallet.", "收据：你已向钱包充值 {$2}。")
	Granted      = Define("granted", "You have been given “{1}”.", "你获赠了“{1}”。")
	Refunded     = Define("refunded", "{$2} has been refunded for “{1}”.", "“{1}”已退款 {$2}。")
	Credited     = Define("credited", "{$1} was added to your wallet: {*2}", "你的钱包收到 {$1}：{*2}")
	PaidOut      = Define("paid_out", "{$1} has been paid out to you.", "已向你打款 {$1}。")
	VIPEnding    = Define("vip_ending", "Your VIP membership ends on {@1}.", "你的 VIP 会员将于 {@1} 到期。")
)

// The notices about albums.
var (
	ReviewPassed   = Define("review_passed", "“{1}” has passed review.", "“{1}”已通过审核。")
	ReviewRejected = Define("review_rejected", "“{1}” did not pass review: {2}", "“{1}”未通过审核：{2}")
	TracksReviewed = Define("tracks_reviewed", "The new tracks of “{1}” have been reviewed.", "“{1}”的新节目已审核完毕。")
	NewTrack       = DefineNews("new_track", "“{1}” has a new track.", "“{1}”更新了 1 集。")
	NewTracks      = DefineNews("new_tracks", "“{1}” has {2} new tracks.", "“{1}”更新了 {2} 集。")
)
