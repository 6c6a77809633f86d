package show

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"storyhall/events"
)

func TestIDNumbersAreCheckedAndSpelledOneWay(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range [][3]string{
		{"mainland_id", " 110105 19491231 002x", "11010519491231002X"},
		{"mainland_id", "１１０１０５１９４９１２３１００２Ｘ", "11010519491231002X"},
		{"mainland_id", "110105194912310021", ""}, // the check character
		{"mainland_id", "110105194902300020", ""}, // 30 February
		{"mainland_id", "110105491231002", ""},    // the first generation's
		{"passport", "e1234-5678", "E12345678"},
		{"passport", "E12", ""},
		{"hk_macau_permit", "H1234567801", "H12345678"},
		{"taiwan_permit", "01234567", "01234567"},
		{"taiwan_permit", "A1234567", ""},
		{"residence_permit", "810000199408230021", "810000199408230021"},
		{"residence_permit", "11010519491231002X", ""},
		{"foreign_resident_id", "USA110080010112", "USA110080010112"},
		{"library_card", "12345678", ""},
	} {
		id, err := CheckIdentity(events.Identity{Name: "Ann", IDKind: c[0], IDNumber: c[1]}, now)
		if c[2] == "" {
			assert.ErrorIs(t, err, ErrInvalidID, c)
		} else if assert.NoError(t, err, c) {
			assert.Equal(t, c[2], id.IDNumber)
		}
	}
}

func TestATicketHasOneID(t *testing.T) {
	const order = "06hdcfmk5h48gq5bznz4gvq3jg"
	parsed, line := ParseTicketID(TicketID(order, 12))
	assert.Equal(t, []any{order, 12}, []any{parsed, line})
	for _, other := range []string{"", order, order + "t", order + "t01", order + "t-1", order + "t+1", order + "p1"} {
		parsed, _ = ParseTicketID(other)
		assert.Empty(t, parsed, other)
	}
}
