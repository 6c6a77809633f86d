package sitetest

import "testing"

// setUpFlags returns the flags of the set-up that the suite runs on.
func setUpFlags(testing.TB) []string { return []string{"--reserve-mb", "16"} }
