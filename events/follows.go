package events

// FollowChange is any event that changes who follows whom.
type FollowChange interface{ followChange() }

// UserFollowed says that its subject, a user, follows another.
type UserFollowed struct {
	User string `json:"user"`
}

// UserUnfollowed undoes UserFollowed.
type UserUnfollowed UserFollowed

// FollowersDropped takes some followers from its subject, an erased person.
type FollowersDropped struct {
	Followers []string `json:"followers"`
}

func (UserFollowed) followChange()     {}
func (UserUnfollowed) followChange()   {}
func (FollowersDropped) followChange() {}
func (PersonErased) followChange()     {}

func init() {
	define[UserFollowed]("user.followed")
	define[UserUnfollowed]("user.unfollowed")
	define[FollowersDropped]("followers.dropped")
}
