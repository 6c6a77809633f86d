package person

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARecipientAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"13800138000": "+8613800138000", " 138-0013-8000 ": "+8613800138000", "(+86) 138 0013 8000": "+8613800138000",
		"008613800138000": "+8613800138000", "＋８６　１３８００１３８０００": "+8613800138000", "+44 (0)20 7946 0000": "+442079460000",
		"Ann@Example.COM ": "ann@example.com", "ann＠example.com": "ann@example.com",
		"": "", "1380013800": "", "+86 12345678": "", "13800138000,13800138001": "", "a@b, c@d": "", "ann@example.com\r\nBcc: x@y": "",
	} {
		_, to, err := Recipient(typed)
		require.Equal(t, want, to, typed)
		require.Equal(t, want == "", err != nil, typed)
	}
}
