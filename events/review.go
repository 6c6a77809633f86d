package events

import "storyhall/internal/vault"

// DocketChange is any event that changes the cases which are open.
type DocketChange interface{ docketChange() }

// WordListChanged replaces the words that no public text may hold.
type WordListChanged struct {
	Words []string `json:"words,omitempty"`
}

// ModerationSwitched says whether a provider judges content from now on.
type ModerationSwitched struct {
	On bool `json:"on"`
}

// TrustChanged says whether what its subject, a user, submits skips the moderators.
type TrustChanged struct {
	Trusted bool `json:"trusted"`
}

// ReviewRequested asks whether its subject may be public.
type ReviewRequested struct {
	Kind string `json:"kind"`
}

// Evidence is an item's content as it was when its review began.
type Evidence struct {
	Texts       []string `json:"texts,omitempty"`
	Images      []string `json:"images,omitempty"`
	Audio       []Audio  `json:"audio,omitempty"`
	Transcripts []string `json:"transcripts,omitempty"`
}

// ReviewOpened begins a case: a review of its subject that has to wait for a provider or a moderator.
type ReviewOpened struct {
	Case     string                 `json:"case"`
	Kind     string                 `json:"kind"`
	Author   string                 `json:"author"`
	Album    string                 `json:"album,omitempty"`
	Exempt   bool                   `json:"exempt,omitempty"` // from a moderator's look, unless a check has doubts
	Evidence vault.Sealed[Evidence] `json:"evidence"`
}

// ReviewTaskStarted says that the provider is listening to one audio file of its subject, a case.
type ReviewTaskStarted struct {
	Task  string `json:"task"`
	Audio int    `json:"audio"` // which, from 0
}

// ReviewQueued leaves its subject, a case, to the moderators.
type ReviewQueued struct {
	Cause  string `json:"cause"`
	Detail string `json:"detail,omitempty"`
}

// ReviewWithdrawn ends a case with no verdict, as its subject has changed or is gone.
type ReviewWithdrawn struct {
	Case string `json:"case"`
}

// ReviewPassed lets its subject be public.
type ReviewPassed struct {
	Kind string `json:"kind"`
	Case string `json:"case,omitempty"`
}

// ReviewRejected keeps its subject from being public.
type ReviewRejected struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason,omitempty"`
	// Private takes the place of Reason for a comment or a profile, which the reason may quote.
	Private vault.Sealed[string] `json:"private,omitempty"`
	Case    string               `json:"case,omitempty"`
}

func (ReviewOpened) docketChange()      {}
func (ReviewTaskStarted) docketChange() {}
func (ReviewQueued) docketChange()      {}
func (ReviewWithdrawn) docketChange()   {}
func (ReviewPassed) docketChange()      {}
func (ReviewRejected) docketChange()    {}

func init() {
	define[WordListChanged]("word_list.changed")
	define[ModerationSwitched]("moderation.switched")
	define[TrustChanged]("user.trust_changed")
	define[ReviewRequested]("review.requested")
	define[ReviewOpened]("review.opened")
	define[ReviewTaskStarted]("review.task_started")
	define[ReviewQueued]("review.queued")
	define[ReviewWithdrawn]("review.withdrawn")
	define[ReviewPassed]("review.passed")
	define[ReviewRejected]("review.rejected")
}
