package sitetest

import (
	"os"
	"testing"
)

// setUpFlags returns the flags of the set-up that the suite runs on.
func setUpFlags(testing.TB) []string { return []string{"--reserve-mb", "16"} }

// EmbeddedOnly skips a test on the cluster set-up. It is for tests that look inside the data folder, or that rest on
// what only an embedded part does. Call it first.
func EmbeddedOnly(t testing.TB) {
	if os.Getenv("STORYHALL_TEST_SETUP") == "cluster" {
		t.Skip("this test is about the embedded set-up")
	}
}
