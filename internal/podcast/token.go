package podcast

import (
	"storyhall/internal/ids"
	"storyhall/internal/vault"
)

const tokenPurpose = "private feed"

// Token returns the secret in a private feed's addresses. It is made again when needed, and stored nowhere.
func Token(k vault.Keyring, feed string) string { return feed + k.Signer(tokenPurpose).Digest(feed) }

// FeedOf returns the feed that a token is for, and whether Token made it.
func FeedOf(k vault.Keyring, token string) (feed string, genuine bool) {
	feed = token[:min(len(token), ids.Len)]
	return feed, k.Signer(tokenPurpose).Check(feed, token[len(feed):])
}
