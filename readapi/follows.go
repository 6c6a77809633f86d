package readapi

import (
	"cmp"
	"slices"

	"storyhall/internal/follow"
	"storyhall/internal/person"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/community"
	"storyhall/projections/identity"
)

// members is a part of a set, to keep in a cache.
type members []string

// Size is about how much memory they take.
func (m members) Size() int { return 80 * len(m) }

// followed holds all whom a user follows, the latest first.
var followed = projections.NewCache(func(r *projections.Reader, user string) (members, error) {
	return community.Follows.Following.Range(r, user, store.Range{Descending: true, Limit: follow.Most}), nil
})

func (q *Query) personItem(id string) (Person, bool) {
	p, found := identity.Users.Find(q, id)
	return personOf(q, id, p), found
}

// Follows are a user's counts, and how the caller stands to them.
type Follows struct {
	follow.Counts
	Followed  bool `json:"followed" doc:"By the caller"`
	FollowsMe bool `json:"follows_me"`
	InCommon  int  `json:"in_common" doc:"How many both they and the caller follow"`
}

// FollowsOf returns a user's counts, and how the caller stands to them.
func FollowsOf(q *Query, in ByID) (Follows, error) {
	f, me := Follows{Counts: community.Follows.Counts.Get(q, in.ID)}, q.Actor.ID
	common, err := inCommon(q, in.ID)
	if me != "" && me != in.ID {
		f.Followed, f.FollowsMe, f.InCommon = community.Follows.Follows(q, me, in.ID), community.Follows.Follows(q, in.ID, me), len(common)
	}
	return f, err
}

// Acquaintance is somebody in a list of follows.
type Acquaintance struct {
	Person
	Followed bool `json:"followed" doc:"By the caller"`
}

func (q *Query) acquaintance(id string) (Acquaintance, bool) {
	p, found := q.personItem(id)
	return Acquaintance{p, community.Follows.Follows(q, q.Actor.ID, id)}, found
}

// Followers lists those who follow a user, the latest first.
func Followers(q *Query, in PageOf) (List[Acquaintance], error) {
	return list(q, community.Follows.Followers, in.ID, Descending, in.Paging, q.acquaintance), knownUser(q, in.ID)
}

// Following lists those whom a user follows, the latest first.
func Following(q *Query, in PageOf) (List[Acquaintance], error) {
	return list(q, community.Follows.Following, in.ID, Descending, in.Paging, q.acquaintance), knownUser(q, in.ID)
}

// CommonFollows lists those whom both a user and the caller follow, in the order of the user's list.
func CommonFollows(q *Query, in PageOf) (List[Acquaintance], error) {
	common, err := inCommon(q, in.ID)
	common = slices.DeleteFunc(common, func(member string) bool { return in.Cursor != "" && member >= in.Cursor })
	return pageOf(common, cmp.Or(in.Limit, defaultLimit), q.acquaintance), err
}

func inCommon(q *Query, user string) (common []string, err error) {
	if err = knownUser(q, user); err != nil || q.Actor.ID == "" {
		return nil, err
	}
	mine, err := followed.Get(q.Reader, q.Actor.ID)
	if err != nil {
		return nil, err
	}
	isMine := make(map[string]bool, len(mine))
	for _, member := range mine {
		isMine[store.ID(member)] = true
	}
	theirs, err := followed.Get(q.Reader, user)
	return slices.DeleteFunc(slices.Clone(theirs), func(member string) bool { return !isMine[store.ID(member)] }), err
}

func knownUser(q *Query, id string) error {
	if !identity.Users.Has(q, id) {
		return person.ErrNoSuchUser
	}
	return nil
}

func init() {
	DownloadList("following", func(q *Query, p Paging) (List[Acquaintance], error) { return Following(q, PageOf{ByID{q.Actor.ID}, p}) })
}
