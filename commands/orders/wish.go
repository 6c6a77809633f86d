package orders

import (
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/problem"
)

// Wish is what somebody would like to buy. In JSON, the fields of its kind stand beside its own.
type Wish struct {
	Kind   string `json:"kind" maxLength:"20" example:"album"`
	Coupon string `json:"coupon,omitempty" maxLength:"64" doc:"A coupon's code"`
	Fields any    `json:"-"` // the W that the kind gave to Sell
}

type plainWish Wish

// UnmarshalJSON reads the fields of the kind that the wish names.
func (w *Wish) UnmarshalJSON(data []byte) (err error) {
	if err = json.Unmarshal(data, (*plainWish)(w)); err == nil && kinds[w.Kind] != nil {
		w.Fields, err = kinds[w.Kind].decode(data)
	}
	return err
}

// MarshalJSON undoes UnmarshalJSON.
func (w Wish) MarshalJSON() ([]byte, error) {
	all := map[string]json.RawMessage{}
	for _, part := range []any{w.Fields, plainWish(w)} {
		data, err := json.Marshal(part)
		if err != nil {
			return nil, err
		}
		var some map[string]json.RawMessage
		if err := json.Unmarshal(data, &some); err != nil {
			return nil, err
		}
		maps.Copy(all, some)
	}
	return json.Marshal(all)
}

// TransformSchema has huma document and check the fields of every kind. None is required, as each has only its own.
func (Wish) TransformSchema(r huma.Registry, s *huma.Schema) *huma.Schema {
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		for field, schema := range huma.SchemaFromType(r, kinds[name].fields).Properties {
			if s.Properties[field] == nil && !kinds[name].OneStep {
				s.Properties[field] = schema
			}
		}
	}
	whole := &huma.Schema{Type: s.Type, Properties: s.Properties, Required: s.Required, AdditionalProperties: s.AdditionalProperties}
	whole.PrecomputeMessages()
	return whole
}

// offer returns what the wish's kind asks for it.
func (w Wish) offer(tx *commands.Tx, b Buyer) (events.Offer, error) {
	kind := kinds[w.Kind]
	if kind == nil {
		return events.Offer{}, errNoSuchKind(w.Kind)
	}
	offer, err := kind.price(tx, b, w.Fields)
	offer.Kind = w.Kind
	return offer, err
}

func errNoSuchKind(kind string) error {
	return problem.ErrInvalid.Withf("Nothing of the kind %q is sold in this way.", kind)
}
