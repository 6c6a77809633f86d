package readapi

import (
	"time"

	"storyhall/events"
	"storyhall/internal/comment"
	"storyhall/projections/community"
)

// firstReplies is how many replies come with a thread.
const firstReplies = 3

// Comment is a comment. A deleted one, which is listed for as long as it has replies, has no author and no text.
type Comment struct {
	ID         string         `json:"id"`
	Target     events.Target  `json:"target"`
	Status     comment.Status `json:"status" enum:"in_review,published,rejected,deleted"`
	Reason     string         `json:"reason,omitempty" doc:"Why it was rejected"`
	Author     *Person        `json:"author,omitempty"`
	ByOwner    bool           `json:"by_owner" doc:"Whether its author owns the target"`
	Stars      int            `json:"stars,omitempty" doc:"Its author's rating of the target"`
	Text       string         `json:"text"`
	WrittenAt  time.Time      `json:"written_at"`
	ThreadID   string         `json:"thread_id,omitempty" doc:"For a reply, the comment that began the thread"`
	ReplyTo    *Person        `json:"reply_to,omitempty" doc:"For a reply to a reply, whom it answers"`
	Likes      int64          `json:"likes"`
	Liked      bool           `json:"liked"`
	Deletable  bool           `json:"deletable" doc:"By the caller"`
	ReplyCount int            `json:"reply_count"`
	Replies    []Comment      `json:"replies,omitempty" doc:"The first three"`
}

// PageOf asks for one page of a list that belongs to an entity.
type PageOf struct {
	ByID
	Paging
}

// Threads is a page of the threads on a target.
type Threads struct {
	List[Comment]
	Withheld []Comment `json:"withheld" doc:"On the first page, the caller's latest comments there that are in review or rejected"`
}

// Comments lists the threads on a target, newest first.
func (k TargetKind) Comments(q *Query, in PageOf) (Threads, error) {
	owner, err := k.Owner(q, in.ID)
	if err != nil {
		return Threads{}, err
	}
	item := commentItem(q, owner)
	threads := Threads{list(q, community.Threads, in.ID, Descending, in.Paging, item), []Comment{}}
	for i, c := range threads.Items {
		if c.ReplyCount > 0 {
			threads.Items[i].Replies = list(q, community.Threads, c.ID, Ascending, Paging{Limit: firstReplies}, item).Items
		}
	}
	if q.Actor.ID != "" && in.Cursor == "" {
		threads.Withheld = list(q, community.Withheld, q.Actor.ID+"/"+in.ID, Descending, Paging{}, item).Items
	}
	return threads, nil
}

// CommentByID returns a comment that is public, or the caller's own.
func CommentByID(q *Query, in ByID) (Comment, error) {
	owner, err := admitToComment(q, in.ID)
	if err != nil {
		return Comment{}, err
	}
	c, _ := commentItem(q, owner)(in.ID)
	return c, nil
}

// Replies lists the replies in a thread, oldest first.
func Replies(q *Query, in PageOf) (List[Comment], error) {
	owner, err := admitToComment(q, in.ID)
	if err != nil {
		return List[Comment]{}, err
	}
	return list(q, community.Threads, in.ID, Ascending, in.Paging, commentItem(q, owner)), nil
}

// myComments lists the caller's comments, newest first.
func myComments(q *Query, p Paging) (List[Comment], error) {
	return list(q, community.Written, q.Actor.ID, Descending, p, commentItem(q, "")), nil
}

// admitToComment returns the owner of a comment's target, if the caller may see both.
func admitToComment(q *Query, id string) (owner string, _ error) {
	c := community.Comments.Get(q, id)
	if c.Status == comment.Published || c.Replies > 0 || c.Author != "" && c.Author == q.Actor.ID {
		if owner, err := targetKinds[c.Target.Kind].Owner(q, c.Target.ID); err == nil {
			return owner, nil
		}
	}
	return "", comment.ErrNoSuchComment
}

// commentItem returns what makes items of the comments on a target with that owner.
func commentItem(q *Query, owner string) func(id string) (Comment, bool) {
	return func(id string) (Comment, bool) {
		c, found := community.Comments.Find(q, id)
		item := Comment{ID: id, Target: c.Target, Status: c.Status, WrittenAt: c.WrittenAt, ThreadID: c.Thread, ReplyCount: c.Replies}
		if c.Author == "" || c.Status != comment.Published && c.Author != q.Actor.ID { // a report may have taken it down
			item.Status = comment.Deleted
			return item, found
		}
		item.Author, item.ByOwner = new(PersonOf(q.Reader, c.Author)), c.Author == owner
		item.Text, item.Reason, item.Deletable = c.Text.Open(q), c.Reason.Open(q), c.DeletableBy(q.Actor, owner)
		item.Likes, item.Liked = community.Tallies.Get(q, id).Likes, myReaction(q, id).Like
		if c.Thread == "" {
			item.Stars = community.ReactionOf(q, c.Author, c.Target.ID).Stars
		} else if answered := community.Comments.Get(q, c.ReplyTo); c.ReplyTo != c.Thread && answered.Author != "" {
			item.ReplyTo = new(PersonOf(q.Reader, answered.Author))
		}
		return item, true
	}
}
