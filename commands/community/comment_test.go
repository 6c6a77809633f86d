package community_test

import (
	"testing"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/community"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/comment"
)

var notes = community.Register(community.Kind{Name: "note", Owner: func(*commands.Tx, string) (string, error) { return "owner", nil }})

// inReview starts with a comment by ann that has had no verdict.
func inReview(t *testing.T) *commandstest.Story {
	written := events.CommentWritten{Target: events.Target{Kind: notes.Name, ID: "note"}, Author: "ann"}
	return commandstest.Given(t).As("ann").Given(commandstest.On("ann", events.UserSignedUp{}), commandstest.On("c", written))
}

var (
	deleting = commandstest.Performing(community.DeleteComment, community.One{ID: "c"})
	replying = commandstest.Sending(notes.Comment, community.WriteComment{One: community.One{ID: "note"}, Text: "Yes", ReplyTo: "c"})
)

func passing(tx *commands.Tx) error { return review.Of(comment.Kind).Pass(tx, "c") }

func TestACommentTakesRepliesOnceItHasPassed(t *testing.T) {
	s := inReview(t).When(replying).Refused(comment.ErrNoSuchComment)
	s.When(passing).Then("comment.published").When(replying).Then("comment.written", "review.requested")
}

func TestAVerdictDoesNotBringACommentBack(t *testing.T) {
	inReview(t).When(deleting).Then("comment.deleted").When(passing).Then()
	inReview(t).Given(commandstest.On("ann", events.PersonErased{})).When(passing).Then()
}

func TestTheOwnerOfTheTargetMayDeleteAComment(t *testing.T) {
	inReview(t).As("bob").When(deleting).Refused(access.ErrForbidden).As("owner").When(deleting).Then("comment.deleted").When(deleting).Then()
}
