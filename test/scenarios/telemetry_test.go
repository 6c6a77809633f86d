package scenarios_test

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

// receiver takes traces as an OpenTelemetry collector does.
type receiver struct {
	*httptest.Server
	mu    sync.Mutex
	spans map[string]*otlp.Span // by id
	all   []byte
}

func startReceiver(t *testing.T) *receiver {
	r := &receiver{spans: map[string]*otlp.Span{}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		var export collector.ExportTraceServiceRequest
		assert.NoError(t, proto.Unmarshal(body, &export))
		assert.Equal(t, "/v1/traces", request.URL.Path)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.all = append(r.all, body...)
		for _, resource := range export.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				for _, span := range scope.Spans {
					r.spans[string(span.SpanId)] = span
				}
			}
		}
	}))
	t.Cleanup(r.Close)
	return r
}

// paths names each span of a trace, after those above it.
func (r *receiver) paths(trace string) (paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, span := range r.spans {
		if hex.EncodeToString(span.TraceId) == trace {
			path := span.Name
			for above := r.spans[string(span.ParentSpanId)]; above != nil; above = r.spans[string(above.ParentSpanId)] {
				path = above.Name + " > " + path
			}
			paths = append(paths, path)
		}
	}
	return paths
}

func TestATraceFollowsARequestThroughItsCommitSagaEffectsAndProjections(t *testing.T) {
	const trace = "4bf92f3577b34da6a3ce929d0e0e4736"
	traces, wechat := startReceiver(t), paytest.StartWeChat(t, "wx1")
	s := start(t, append(wechat.Flags(), "--otlp", traces.URL, "--log-format", "json", "--log-level", "debug")...)
	album, _ := s.Publish(paidAlbum)
	ann := s.SignUp("annika77")
	ann.OK("GET /search?q=embarrassing", nil)
	wechat.With(func() { wechat.Failures["/native"] = []string{"500 SYSTEM_ERROR"} })
	order, payment := opened(ann, albumWish(album), "wechat", "Traceparent", "00-"+trace+"-00f067aa0ba902b7-01")
	wechat.Pay(payment)
	s.Advance(time.Minute) // a timer asks the provider
	ann.Await(order, "status", "completed")
	s.Stop()

	const command = "POST /api/v1/orders > command"
	const opening, asking = command + " > effect payment.open > command", " > effect payment.query > command"
	paths := traces.paths(trace)
	for _, want := range []string{
		command + " > commit", command + " > saga after order.placed", command + " > projection orders", opening + " > commit",
		opening + asking + " > saga after payment.received", opening + asking + " > projection wallet",
	} {
		require.True(t, slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, want) }), "no %s in\n%s", want, strings.Join(paths, "\n"))
	}
	require.Len(t, slices.DeleteFunc(paths, func(path string) bool { return !strings.HasSuffix(path, "effect payment.open") }), 2, "one for each try")

	logged := slices.ContainsFunc(strings.Split(s.Output.String(), "\n"), func(line string) bool {
		return gjson.Get(line, "trace_id").Str == trace && gjson.Get(line, "route").Str == "/api/v1/orders"
	})
	require.True(t, logged)
	for _, private := range []string{"annika77", "embarrassing", ann.Token, sitetest.Password, "weixin://"} {
		require.NotContains(t, string(traces.all)+s.Output.String(), private)
	}
}

func TestMetricsArePrivateAndHoldAllThatTheDashboardAndRulesRead(t *testing.T) {
	wechat := paytest.StartWeChat(t, "wx1")
	s := start(t, append(wechat.Flags(), "--metrics", "127.0.0.1:0")...)
	album, _ := s.Publish(paidAlbum)
	s.SignUp("ann").Credit(1000).Buy(album)
	opened(s.SignUp("bob"), albumWish(album), "wechat")
	s.Stranger.Fetch("GET /metrics").Is(404)
	s.Stranger.Fetch("BREW /no/such/" + album)
	s.BackUp()
	s.Advance(49 * time.Hour)

	var scraped string
	s.Eventually("the alert is in the metrics", func() bool {
		scraped = ""
		for _, url := range regexp.MustCompile(`http://\S+/metrics`).FindAllString(s.Output.String(), -1) {
			scraped += string(s.Stranger.Fetch("GET " + url).Is(200).Body)
		}
		return strings.Contains(scraped, `storyhall_alert{name="backup_stale"} 1`)
	})
	for _, line := range []string{
		`storyhall_request_seconds_count{method="POST",route="/api/v1/orders",status="201"} 2`, `storyhall_events_total{type="order.completed"} 1`,
		`storyhall_effect_seconds_count{kind="payment.open",outcome="ok"} 1`, `storyhall_alert{name="effects_waiting"} 0`, `storyhall_writer 1`,
	} {
		require.Contains(t, scraped, line+"\n")
	}
	require.NotRegexp(t, "BREW|"+album, scraped)
	for _, name := range []string{"alerts.yml", "dashboard.json"} {
		file, err := os.ReadFile("../../deploy/telemetry/" + name)
		require.NoError(t, err)
		for _, metric := range regexp.MustCompile(`\b(storyhall|go)_\w+`).FindAllString(string(file), -1) {
			require.Regexp(t, fmt.Sprintf(`\n%s[ {]`, metric), scraped, "%s reads it", name)
		}
	}
}
