package identity

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ErrBadResetLink refuses a link that no administrator made, or that is spent.
var ErrBadResetLink = problem.New(http.StatusForbidden, "reset_link_expired", "This link is wrong, used or more than a day old.")

const resetLinkLife = 24 * time.Hour

// ResetPassword sets a forgotten password. It logs nobody in, so a second factor is still owed.
type ResetPassword struct {
	NewPassword
	Token  commands.Credential `json:"token,omitempty" maxLength:"128" doc:"From an administrator's link"`
	CodeID string              `json:"code_id,omitempty" maxLength:"32" doc:"From POST /codes, for an address or number that is linked to the account"`
	Code   commands.Credential `json:"code,omitempty" maxLength:"64"`
}

func (a Accounts) resetPassword(r *commands.Request, c ResetPassword) (commands.Decision[commands.Done], error) {
	whose := func(tx *commands.Tx) (string, error) {
		user, _, _ := strings.Cut(string(c.Token), ".")
		if link := Users.Get(tx, user).Reset; link.TokenHash != access.SessionID(string(c.Token)) || !tx.Now.Before(link.Expires) {
			return "", ErrBadResetLink
		}
		return user, nil
	}
	if c.Token == "" {
		proof, err := a.prove(r, Credentials{Way: ByCode, CodeID: c.CodeID, Code: c.Code}, ToLogIn)
		if err != nil {
			return nil, err
		}
		whose = func(tx *commands.Tx) (string, error) {
			if user := proof.owner(tx); user != "" {
				return user, nil
			}
			return "", ErrNoSuchUser.Withf("No account has that address or number.")
		}
	}
	hash, err := a.Hasher.Hash(r.Context(), string(c.NewPassword.NewPassword))
	return perform(func(tx *commands.Tx) error {
		user, err := whose(tx)
		if err != nil {
			return err
		}
		tx.Actor = access.Actor{ID: user}
		return SetPassword(tx, c.Username, hash)
	}), err
}

// ResetLink sets a user's password once. It is shown this once, and replaces any earlier one.
type ResetLink struct {
	ID      string    `json:"id" doc:"The user"`
	URL     string    `json:"url"`
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

func issueResetLink(r *commands.Request, c OneUser) (commands.Decision[ResetLink], error) {
	token := c.ID + "." + rand.Text()
	return func(tx *commands.Tx) (ResetLink, error) {
		if !Users.Has(tx, c.ID) {
			return ResetLink{}, ErrNoSuchUser
		}
		expires := tx.Now.Add(resetLinkLife)
		tx.Emit(c.ID, events.ResetLinkIssued{TokenHash: access.SessionID(token), Expires: expires})
		return ResetLink{c.ID, origin(tx, r.HTTP) + "/reset#" + token, token, expires}, nil
	}, nil
}

// OperatorKey returns the secret that shows its holder to be able to read the site's data folder.
func OperatorKey(v *vault.Vault) string { return v.Signer("operator").Digest("") }

// Recover lets the operator back in: it unlocks an account, removes its second factor and makes a reset link.
type Recover struct {
	Key  commands.Credential `json:"key" maxLength:"64" doc:"The file operator.key in the data folder"`
	User string              `json:"user" maxLength:"254" doc:"A username, verified address or number, or id"`
}

func recoverAccount(r *commands.Request, c Recover) (commands.Decision[ResetLink], error) {
	if !r.Signer("operator").Check("", string(c.Key)) {
		return nil, access.ErrForbidden.Withf("That is not this site's operator key.")
	}
	var user OneUser
	if err := r.Read(func(tx *commands.Tx) error { user.ID = cmp.Or(tables.Named(tx, c.User), c.User); return nil }); err != nil {
		return nil, err
	}
	issue, err := issueResetLink(r, user)
	return func(tx *commands.Tx) (ResetLink, error) {
		tx.Actor = access.Actor{Roles: []access.Role{access.Administrator}}
		if err := cmp.Or(Unlock(tx, user), RemoveTOTP(tx, user)); err != nil {
			return ResetLink{}, err
		}
		return issue(tx)
	}, err
}
