package show

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// ErrInvalidID refuses a number that no document of its kind has.
var ErrInvalidID = problem.New(http.StatusUnprocessableEntity, "invalid_id_number", "No document of that kind has such a number. Check how you typed it.")

// Holder is an identity that a user has saved.
type Holder struct {
	User     string
	Identity vault.Sealed[events.Identity]
}

// IDKinds are the kinds of document.
var IDKinds = []string{"mainland_id", "passport", "hk_macau_permit", "taiwan_permit", "residence_permit", "foreign_resident_id"}

var idShapes = map[string]*regexp.Regexp{
	"mainland_id":         regexp.MustCompile(`^(1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5])\d{15}[\dX]$`),
	"passport":            regexp.MustCompile(`^[A-Z\d]{5,12}$`),
	"hk_macau_permit":     regexp.MustCompile(`^[HM]\d{8}$`),
	"taiwan_permit":       regexp.MustCompile(`^\d{8}$`),
	"residence_permit":    regexp.MustCompile(`^8[1-3]0000\d{11}[\dX]$`),
	"foreign_resident_id": regexp.MustCompile(`^(9\d{16}[\dX]|[A-Z]{3}\d{12})$`),
}

// reissued is a permit for Hong Kong or Macau with the count of its renewals, which is no part of its number.
var reissued = regexp.MustCompile(`^([HM]\d{8})\d\d$`)

// CheckIdentity returns an identity in its one spelling, or refuses a number that can't be right. It asks no register.
func CheckIdentity(id events.Identity, now time.Time) (events.Identity, error) {
	id.Name = strings.Join(strings.Fields(id.Name), " ")
	id.IDNumber = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(norm.NFKC.String(id.IDNumber), "-", "")), ""))
	if id.IDKind == "hk_macau_permit" {
		id.IDNumber = reissued.ReplaceAllString(id.IDNumber, "$1")
	}
	switch shape := idShapes[id.IDKind]; {
	case id.Name == "":
		return id, problem.ErrInvalid.Withf("A holder needs a name.")
	case shape == nil || !shape.MatchString(id.IDNumber) || len(id.IDNumber) == 18 && !isCitizenNumber(id.IDNumber, now):
		return id, ErrInvalidID
	}
	return id, nil
}

// isCitizenNumber checks the date of birth in a number of 18 characters, and its last, which is ISO 7064's MOD 11-2.
func isCitizenNumber(number string, now time.Time) bool {
	sum := 0
	for _, digit := range number[:17] {
		sum = (sum + int(digit-'0')) * 2 % 11
	}
	born, err := time.Parse("20060102", number[6:14])
	return err == nil && born.Year() >= 1900 && born.Before(now) && number[17] == "10X98765432"[sum]
}

// MaskedHolder returns a holder's identity with just enough of its number to tell it at a door. It is nil for no
// holder, and for one whose user was erased.
func (ts Tables) MaskedHolder(r store.Reader, keys vault.Holder, holder string) *events.Identity {
	if holder == "" {
		return nil
	}
	id := ts.Holders.Get(r, holder).Identity.Open(keys)
	if id.Name == "" {
		return nil
	}
	hidden := max(len(id.IDNumber)-4, len(id.IDNumber)/2)
	id.IDNumber = strings.Repeat("*", hidden) + id.IDNumber[hidden:]
	return &id
}
