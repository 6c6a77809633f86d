package scenarios_test

import (
	"testing"

	"storyhall/test/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }
