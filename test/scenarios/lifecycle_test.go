package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

func TestAWrongSettingStopsTheStartWithItsName(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	t.Parallel()
	s, file := sitetest.New(t), filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for _, flags := range []string{
		"--listen=nowhere", "--data=" + file, "--first-retry=0s", "--cache-mb=lots", "--order-timeout=0s", "--hold-timeout=soon",
		"--max-reads=0", "--client-timeout=1ms", "--metrics=9464", "--otlp=localhost", "--trace-share=2", "--log-level=loud", "--log-format=xml",
		"--backup-to=" + file, "--backup-to=" + s.Dir + "/backups", "--backup-to=s3://key:hunter2@bucket", "--backup-stale=-1h",
		"--s3=key:hunter2@bucket", "--redis=ftp://:hunter2@", "--kurrent=esdb://", "--reads-only", "--meilisearch=::",
		"--smtp=ftp://me:hunter2@", "--cdn=audio", "--trusted-proxies=all", "--geoip=" + file, "--rate-limits=some",
		"--stripe-key=hunter2", "--wechat-pay-merchant=1", "--tencent-secret-id=1", "--alert-webhook=hunter2",
	} {
		name, _, _ := strings.Cut(flags, "=")
		err := s.Serve(flags)
		if !assert.Error(t, err, flags) {
			s.Stop()
			continue
		}
		assert.Contains(t, strings.ReplaceAll(err.Error(), "--wechat-pay-app", "--wechat-pay-merchant"), name)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestACleanStopAnswersEveryCommandThatItRecords(t *testing.T) {
	s := start(t)
	ann := s.SignUp("ann")
	var answered atomic.Int64
	var sending sync.WaitGroup
	for i := range 8 {
		c := client.Client{Server: s.URL, Token: s.Admin.Token}
		sending.Go(func() {
			for c.Call(t.Context(), "POST /admin/wallet-credits", M{"user_id": ann.ID, "amount": 1, "reason": fmt.Sprint(i)}, nil) == nil {
				answered.Add(1)
			}
		})
	}
	s.Eventually("commands flow", func() bool { return answered.Load() > 50 })
	s.Stop()
	sending.Wait()
	require.NoError(t, s.Serve())
	require.EqualValues(t, answered.Load(), ann.Balance())
}
