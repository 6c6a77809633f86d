package shows

import (
	"net/http"
	"slices"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/show"
)

// ErrPublished refuses words that would be public with no review.
var ErrPublished = problem.New(http.StatusConflict, "show_is_published", "Unpublish the show before you name a new tier or change its plan.")

// checkedTiers returns tiers as they are kept, if they fit the show's plan.
func checkedTiers(s *show.Show, given []events.Tier) ([]events.Tier, error) {
	tiers := slices.Clone(given)
	for i := range tiers {
		t := &tiers[i]
		t.Name, t.Category = strings.TrimSpace(t.Name), strings.TrimSpace(t.Category)
		for _, c := range s.Plan.Categories {
			if strings.EqualFold(c.Name, t.Category) && s.PlanCategory(t.Category) < 0 {
				t.Category = c.Name
			}
		}
		switch earlier := tiers[:i]; {
		case t.Name == "" || slices.ContainsFunc(earlier, func(o events.Tier) bool { return strings.EqualFold(o.Name, t.Name) }):
			return nil, problem.ErrInvalid.Withf("Each tier needs a name of its own.")
		case (t.Category == "") == (t.Capacity == 0):
			return nil, problem.ErrInvalid.Withf("The tier “%s” needs either a capacity or a category of the seating plan.", t.Name)
		case t.Category == "":
		case s.PlanCategory(t.Category) < 0:
			return nil, problem.ErrInvalid.Withf("The tier “%s” is for the category “%s”, and %s.", t.Name, t.Category, categoriesOf(s.Plan))
		case slices.ContainsFunc(earlier, func(o events.Tier) bool { return o.Category == t.Category }):
			return nil, problem.ErrInvalid.Withf("Two tiers sell the category “%s”.", t.Category)
		}
	}
	return tiers, nil
}

func categoriesOf(plan events.ShowPlan) string {
	if plan.ID == "" {
		return "the show has no seating plan"
	}
	var names []string
	for _, c := range plan.Categories {
		names = append(names, "“"+c.Name+"”")
	}
	return "the seating plan has only " + strings.Join(names, ", ")
}

// SetTiers replaces a show's tiers.
type SetTiers struct {
	One
	Tiers []events.Tier `json:"tiers" minItems:"1" maxItems:"100" doc:"Once the show has had an order, its tiers keep their names, categories and order, and new ones come after"`
}

// Price decides SetTiers. What has been bought or quoted keeps its price.
func Price(tx *commands.Tx, c SetTiers) error {
	s, err := Open(tx, c.ID)
	if err != nil {
		return err
	}
	tiers, err := checkedTiers(s, c.Tiers)
	if err != nil || slices.Equal(tiers, s.Tiers) {
		return err
	}
	stock := Tables.Stock(tx, c.ID)
	for i, had := range s.Tiers {
		switch {
		case !stock.Begun():
		case i >= len(tiers) || tiers[i].Name != had.Name || tiers[i].Category != had.Category:
			return ErrHasOrders.Withf("The show has had an order, so the tier “%s” must keep its name, category and place in the list.", had.Name)
		case had.Category == "" && tiers[i].Capacity < stock.Of(i).Taken():
			return ErrHasOrders.Withf("%d places of the tier “%s” are taken, so its capacity can't be less.", stock.Of(i).Taken(), had.Name)
		}
	}
	named := slices.ContainsFunc(tiers, func(t events.Tier) bool { return s.Tier(t.Name) < 0 })
	if named && s.Listed() {
		return ErrPublished
	}
	if tx.Emit(c.ID, events.ShowTiersChanged{Tiers: tiers}); named {
		reviewAgain(tx, c.ID)
	}
	return nil
}
