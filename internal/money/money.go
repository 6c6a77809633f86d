// Package money counts in whole minor units, such as fen or cents.
package money

import (
	"github.com/bojanz/currency"
)

// Amount is a number of minor units of the site's currency.
type Amount = int64

// Percent returns that many hundredths of an amount, with half a unit rounded up.
func Percent(amount Amount, percent int) Amount {
	return (amount*Amount(percent) + 50) / 100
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
