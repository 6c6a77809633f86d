package orders

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// The refusals of a gift code.
var (
	ErrNoSuchCode = problem.New(http.StatusNotFound, "no_such_code", "There is no such code. Check how you typed it.")
	ErrCodeUsed   = problem.New(http.StatusConflict, "code_used", "That code has been used, or was withdrawn.")
)

type (
	codeBatch struct {
		Wish      string
		Withdrawn bool
	}
	giftCode struct {
		Batch string
		Used  bool
	}
)

var (
	codeBatches = store.NewDocs[codeBatch](commands.Schema, "code-batch")
	giftCodes   = store.NewDocs[giftCode](commands.Schema, "gift-code") // by hash
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.GiftCodesIssued) {
		codeBatches.Put(s, e.Subject, codeBatch{Wish: d.Wish})
		for _, hash := range d.Hashes {
			giftCodes.Put(s, hash, giftCode{Batch: e.Subject})
		}
	})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.GiftCodeRedeemed) {
		giftCodes.Edit(s, d.Hash).Used = true
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.GiftCodesWithdrawn) {
		codeBatches.Edit(s, e.Subject).Withdrawn = true
	})
}

// gift returns a wish as an offer that costs nothing.
func gift(tx *commands.Tx, user string, wish Wish) (events.Offer, error) {
	if kind := kinds[wish.Kind]; kind != nil && kind.ProviderOnly {
		return events.Offer{}, errNoSuchKind(wish.Kind)
	}
	offer, err := wish.offer(tx, Buyer{ID: user, Granted: true})
	total, _ := order.Sum(offer.Lines)
	Deduct(&offer, events.Discount{Kind: order.ByGrant, Amount: total})
	return offer, err
}

// GrantWish gives somebody something for nothing.
type GrantWish struct {
	User string `json:"user" maxLength:"200" doc:"An id, a username, or a verified e-mail address or phone number"`
	Wish Wish   `json:"wish" doc:"As for a quote. A wish for vip may have days in place of a plan"`
}

// Grant decides GrantWish, as an order that costs nothing. Refunding that order takes the grant back.
func Grant(tx *commands.Tx, c GrantWish) (order.Summary, error) {
	user, err := wallet.Holder(tx, c.User)
	if err != nil {
		return order.Summary{}, err
	}
	offer, err := gift(tx, user, c.Wish)
	if err != nil {
		return order.Summary{}, err
	}
	id, placed := tx.NewID(), events.OrderPlaced{Buyer: user, Offer: offer, PayWith: order.ByGrant}
	if refusal := admit(tx, &placed); refusal != nil {
		return order.Summary{}, refusal
	}
	tx.Emit(id, placed)
	return outcome(tx, id)
}

// IssueCodes makes codes that each grant a wish once.
type IssueCodes struct {
	Wish  Wish `json:"wish"`
	Count int  `json:"count" minimum:"1" maximum:"2000"`
}

// IssuedCodes is the only time that the codes are shown: the site keeps their hashes.
type IssuedCodes struct {
	ID    string   `json:"id"`
	Codes []string `json:"codes"`
}

// Issue decides IssueCodes.
func Issue(tx *commands.Tx, c IssueCodes) (IssuedCodes, error) {
	offer, err := gift(tx, "", c.Wish)
	if err != nil {
		return IssuedCodes{}, err
	}
	wish, err := json.Marshal(c.Wish)
	issued, d := IssuedCodes{ID: tx.NewID()}, events.GiftCodesIssued{Wish: string(wish), Kind: offer.Kind, Title: order.Title(offer)}
	for range c.Count {
		text := rand.Text()
		code := strings.Join([]string{text[:4], text[4:8], text[8:12], text[12:16]}, "-")
		issued.Codes, d.Hashes = append(issued.Codes, code), append(d.Hashes, hashCode(tx, code))
	}
	tx.Emit(issued.ID, d)
	return issued, err
}

// Codes have no 0, 1 or 8, so whoever types one meant a letter.
var misread = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")

func hashCode(tx *commands.Tx, typed string) string {
	return tx.Signer("gift code").Digest(misread.Replace(foldCode(typed)))
}

// RedeemCode uses a gift code.
type RedeemCode struct {
	Code commands.Credential `json:"code" minLength:"1" maxLength:"100"`
}

// Redeem decides RedeemCode. A code whose gift can't be had stays good.
func Redeem(tx *commands.Tx, c RedeemCode) (order.Summary, error) {
	hash := hashCode(tx, string(c.Code))
	code, found := giftCodes.Find(tx, hash)
	batch, grant := codeBatches.Get(tx, code.Batch), GrantWish{User: tx.Actor.ID}
	if !found {
		return order.Summary{}, ErrNoSuchCode
	} else if code.Used || batch.Withdrawn {
		return order.Summary{}, ErrCodeUsed
	} else if err := json.Unmarshal([]byte(batch.Wish), &grant.Wish); err != nil {
		return order.Summary{}, err
	}
	o, err := Grant(tx, grant)
	if err == nil && o.Status == order.Completed {
		tx.Emit(code.Batch, events.GiftCodeRedeemed{Hash: hash, Order: o.ID})
	}
	return o, err
}

// OneBatch is a command about a batch of codes.
type OneBatch struct {
	ID string `path:"id" json:"-"`
}

// WithdrawCodes voids a batch's unused codes.
func WithdrawCodes(tx *commands.Tx, c OneBatch) error {
	batch, found := codeBatches.Find(tx, c.ID)
	if !found {
		return ErrNoSuchCode
	} else if !batch.Withdrawn {
		tx.Emit(c.ID, events.GiftCodesWithdrawn{})
	}
	return nil
}
