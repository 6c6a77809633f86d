// Package money counts in whole minor units, such as fen or cents.
package money

import (
	"math/bits"

	"github.com/bojanz/currency"
)

// Amount is a number of minor units of the site's currency.
type Amount = int64

// Percent returns that many hundredths of an amount, with half a unit rounded up.
func Percent(amount Amount, percent int) Amount {
	return (amount*Amount(percent) + 50) / 100
}

// Portion returns part/whole of an amount, rounded down. None may be negative, nor part above whole.
func Portion(amount Amount, part, whole int64) Amount {
	if whole == 0 {
		return 0
	}
	high, low := bits.Mul64(uint64(amount), uint64(part))
	portion, _ := bits.Div64(high, low, uint64(whole))
	return Amount(portion)
}

// Spread divides an amount in proportion to weights, so that the parts sum to it exactly.
// If the amount is no more than the weights' sum, no part is above its weight.
func Spread(amount Amount, weights []int64) []Amount {
	var whole int64
	for _, weight := range weights {
		whole += weight
	}
	parts := make([]Amount, len(weights))
	for i, weight := range weights {
		parts[i] = Portion(amount, weight, whole)
		amount, whole = amount-parts[i], whole-weight
	}
	return parts
}

// Format spells an amount for people who read a language.
func Format(amount Amount, code, language string) string {
	value, err := currency.NewAmountFromInt64(amount, code)
	if err != nil {
		return code // the site's settings admit no such currency
	}
	formatter := currency.NewFormatter(currency.NewLocale(language))
	return formatter.Format(value)
}

// Digits returns how many decimal places a currency has, and whether it is one.
func Digits(code string) (digits int, known bool) {
	d, known := currency.GetDigits(code)
	return int(d), known
}

// Decimal spells an amount as a plain number of whole units, such as 18.90.
func Decimal(amount Amount, code string) string {
	value, _ := currency.NewAmountFromInt64(amount, code) // as in Format
	return value.Number()
}
