package events

// WordListChanged replaces the words that no public text may hold.
type WordListChanged struct {
	Words []string `json:"words,omitempty"`
}

// ReviewRequested asks whether its subject may be public.
type ReviewRequested struct {
	Kind string `json:"kind"`
}

// ReviewPassed lets its subject be public.
type ReviewPassed struct {
	Kind string `json:"kind"`
}

// ReviewRejected keeps its subject from being public.
type ReviewRejected struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

func init() {
	define[WordListChanged]("word_list.changed")
	define[ReviewRequested]("review.requested")
	define[ReviewPassed]("review.passed")
	define[ReviewRejected]("review.rejected")
}
