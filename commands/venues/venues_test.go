package venues_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/orders"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/venue"
	"storyhall/sagas"
)

// sale is a flash sale of a stock that starts in an hour, ends in two and expires in three.
func sale(t *testing.T, stock, limit int) *commandstest.Story {
	terms := events.VoucherTerms{
		Title: "Tea", Price: 100, FaceValue: 200, Stock: stock, LimitPerUser: limit,
		StartsAt: commandstest.Start.Add(time.Hour), EndsAt: commandstest.Start.Add(2 * time.Hour), ExpiresAt: commandstest.Start.Add(3 * time.Hour),
	}
	return commandstest.With(t, sagas.All).Given(
		commandstest.On("teahouse", events.VenueCreated{Owner: "olga"}), commandstest.On("teahouse", events.VenueApproved{}),
		commandstest.On("tea", events.VoucherIssued{Venue: "teahouse", VoucherTerms: terms}), commandstest.On("tea", events.VoucherApproved{}),
		commandstest.On("ann", events.WalletGifted{Transfer: ledger.Move(100_000, ledger.Credits, ledger.Gift.Of("ann"))}))
}

// claiming claims some in one command, and so in one millisecond, and notes their codes.
func claiming(count int, codes *[]string) func(*commands.Tx) error {
	return func(tx *commands.Tx) error {
		for range count {
			o, err := venues.Claim(orders.Shop{}, "tea", orders.Method{With: "wallet"})(tx)
			if err != nil {
				return err
			}
			*codes = append(*codes, venue.Code(tx.Keyring, o.ID))
		}
		return nil
	}
}

func redeeming(code string) func(*commands.Tx) error {
	return commandstest.Sending(venues.Redeem, venues.RedeemCode{OneVenue: venues.OneVenue{ID: "teahouse"}, Code: code})
}

func TestAClaimIsFourEventsAndARefusalNone(t *testing.T) {
	claim := claiming(1, new([]string))
	s := sale(t, 1, 1).As("ann").When(claim).Refused(orders.ErrNotYet)
	s.After(time.Hour).When(claim).Then("order.placed", "wallet.debited", "voucher.delivered", "order.completed")
	s.When(claim).Refused(orders.ErrLimitReached)
	s.As("bob").When(claim).Refused(orders.ErrSoldOut)
	s.After(time.Hour).When(claim).Refused(venues.ErrSaleEnded)
}

func TestExpiryRefundsTheUnusedInPages(t *testing.T) {
	var codes []string
	s := sale(t, 0, 0).After(time.Hour).As("ann").When(claiming(120, &codes))
	for _, code := range codes[:40] {
		s.When(redeeming(code)).Then("voucher.redeemed", events.EarningsReleased{Hold: "tea", Amount: 70})
	}
	s.When(redeeming(codes[0])).Refused(venues.ErrAlreadyRedeemed)

	happened, err := s.After(2 * time.Hour).Outcome()
	require.NoError(t, err)
	count := map[string]int{}
	for _, e := range happened {
		count[e.Type]++
	}
	require.Equal(t, 80, count["wallet.refunded"])
	require.Equal(t, 3, count["mass_refund.advanced"])
	s.When(redeeming(codes[119])).Refused(venues.ErrVoucherExpired)
}
