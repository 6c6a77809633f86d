package moderation

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/internal/moderation/moderationtest"
)

func client(t *testing.T, key string) (*Tencent, *moderationtest.Tencent) {
	mock := moderationtest.Start(t)
	c, err := NewTencent(Config{SecretID: moderationtest.SecretID, SecretKey: key, Region: "ap-guangzhou", Endpoint: mock.URL})
	require.NoError(t, err)
	return c, mock
}

func TestALongTextIsJudgedWholeAndByItsWorstPart(t *testing.T) {
	c, _ := client(t, moderationtest.SecretKey)
	for text, want := range map[string]Outcome{
		"":                                    Pass,
		strings.Repeat("好", 25_000):           Pass,
		strings.Repeat("好", 9997) + "[block]": Block,
		"[review]" + strings.Repeat("好", 25_000):             Doubt,
		"[silent]" + strings.Repeat("好", 25_000):             Unjudged,
		"[review]" + strings.Repeat("好", 25_000) + "[block]": Block,
	} {
		f, err := c.Text(t.Context(), "id", text)
		require.NoError(t, err)
		assert.Equal(t, want, f.Outcome, "%.20s", text)
	}
}

func TestNoFailureIsAPass(t *testing.T) {
	c, mock := client(t, moderationtest.SecretKey)
	for code, kind := range map[string]string{
		"RequestLimitExceeded": "retry", "InternalError.ErrTextTimeOut": "retry", "ResourceUnavailable.ModelCallFailed": "retry", "502": "retry",
		"InvalidParameter.ImageSizeTooSmall": "content", "InvalidParameterValue.ErrTextContentLen": "content",
		"UnauthorizedOperation.Unauthorized": "set-up", "InvalidParameterValue.InvalidBizType": "set-up",
	} {
		mock.Fail("ImageModeration", code)
		f, err := c.Image(t.Context(), "id", make([]byte, 99))
		assert.Equal(t, Unjudged, f.Outcome, code)
		switch kind {
		case "content":
			assert.NoError(t, err, code)
			assert.Contains(t, f.Detail, code)
		case "set-up":
			assert.ErrorIs(t, err, ErrSetUp, code)
		default:
			require.Error(t, err, code)
			assert.NotErrorIs(t, err, ErrSetUp, code)
			assert.NotContains(t, err.Error(), "FileContent")
		}
	}
	c, _ = client(t, "wrong")
	_, err := c.Text(t.Context(), "id", "text")
	assert.ErrorIs(t, err, ErrSetUp)
}

func TestPollsStayWithinTheRateLimit(t *testing.T) {
	c, _ := client(t, moderationtest.SecretKey)
	var polls sync.WaitGroup
	for range 24 {
		polls.Go(func() {
			_, err := c.Task(t.Context(), "none")
			assert.NoError(t, err)
		})
	}
	polls.Wait()
}
