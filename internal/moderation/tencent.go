package moderation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/tencentcloud/tencentcloud-sdk-go/tencentcloud/common"
	tcerrors "github.com/tencentcloud/tencentcloud-sdk-go/tencentcloud/common/errors"
	tchttp "github.com/tencentcloud/tencentcloud-sdk-go/tencentcloud/common/http"
	"github.com/tencentcloud/tencentcloud-sdk-go/tencentcloud/common/profile"
	"golang.org/x/time/rate"
)

// MaxImageBytes is the most that stays under the provider's 10 MB once it is in Base64.
const MaxImageBytes = 7_400_000

const (
	version      = "2020-12-29"
	maxTextRunes = 10_000
	overlapRunes = 100 // between the parts of a long text, so that no phrase is cut in two in both
)

// ErrSetUp is wrapped in the errors that only the operator can end, such as a wrong key.
var ErrSetUp = errors.New("Tencent Cloud refuses this account")

// Config is an account with Tencent Cloud.
type Config struct {
	SecretID, SecretKey, Region string
	Policy                      string // a BizType made in its console; empty for the default
	Endpoint                    string // a URL that stands for all three services; empty for Tencent's own
}

// Tencent is a client that stays within the rate limits. An error means that it is worth asking again, unless it is
// ErrSetUp. What the provider won't judge is a finding.
type Tencent struct {
	client *common.Client
	policy string
	limits map[string]*rate.Limiter
}

// NewTencent returns a client.
func NewTencent(c Config) (*Tencent, error) {
	settings := profile.NewClientProfile()
	if c.Endpoint != "" {
		endpoint, err := url.Parse(c.Endpoint)
		if err != nil || endpoint.Host == "" {
			return nil, errors.New("the endpoint of Tencent Cloud must be a URL")
		}
		settings.HttpProfile.Scheme, settings.HttpProfile.Endpoint = strings.ToUpper(endpoint.Scheme), endpoint.Host
	}
	// Half of the default limits a second, which leaves room for requests that arrive in a bunch.
	limits := map[string]*rate.Limiter{"tms": rate.NewLimiter(500, 1), "ims": rate.NewLimiter(50, 1), "ams": rate.NewLimiter(10, 1)}
	return &Tencent{common.NewCommonClient(common.NewCredential(c.SecretID, c.SecretKey), c.Region, settings), c.Policy, limits}, nil
}

// reply holds the fields that we read, of any action.
type reply struct {
	Suggestion, Label string
	Status, ErrorType string
	Results           []struct {
		TaskID string `json:"TaskId"`
		Code   string
	}

	refusal string // the code of an error that is about the content
}

func (r reply) finding(part string) Finding {
	outcome := map[string]Outcome{"Pass": Pass, "Review": Doubt, "Block": Block}[r.Suggestion]
	if outcome == Unjudged {
		return Finding{Unjudged, strings.TrimSpace(part + ": no judgement " + r.refusal + r.ErrorType)}
	}
	return Finding{outcome, part + ": " + r.Label}
}

func (t *Tencent) call(ctx context.Context, service, action string, fields map[string]any) (reply, error) {
	if t.policy != "" && action != "DescribeTaskDetail" {
		fields["BizType"] = t.policy
	}
	request, response := tchttp.NewCommonRequest(service, version, action), tchttp.NewCommonResponse()
	request.SetContext(ctx)
	err := errors.Join(request.SetActionParameters(fields), t.limits[service].Wait(ctx))
	if err == nil {
		err = t.client.Send(request, response)
	}
	if failure, ok := errors.AsType[*tcerrors.TencentCloudSDKError](err); ok {
		return explain(action, failure.Code) // not its message, which may quote the content
	}
	var body struct{ Response reply }
	if err == nil {
		err = json.Unmarshal(response.GetBody(), &body)
	}
	return body.Response, err
}

func explain(action, code string) (reply, error) {
	switch family, _, _ := strings.Cut(code, "."); {
	case family == "AuthFailure" || family == "UnauthorizedOperation" || strings.HasSuffix(code, "InvalidBizType"):
		return reply{}, fmt.Errorf("%w: %s: %s", ErrSetUp, action, code)
	case family == "InvalidParameter" || family == "InvalidParameterValue" || family == "ResourceNotFound":
		return reply{refusal: code}, nil
	}
	return reply{}, fmt.Errorf("Tencent Cloud: %s: %s", action, code)
}

// Text judges a text of any length. id is our name for it.
func (t *Tencent) Text(ctx context.Context, id, text string) (Finding, error) {
	worst := Finding{Outcome: Pass}
	for rest := []rune(strings.TrimSpace(text)); len(rest) > 0 && worst.Outcome != Block; rest = rest[maxTextRunes-overlapRunes:] {
		r, err := t.call(ctx, "tms", "TextModeration", map[string]any{"DataId": id, "Content": []byte(string(rest[:min(len(rest), maxTextRunes)]))})
		if worst = worst.Or(r.finding("text")); err != nil || len(rest) <= maxTextRunes {
			return worst, err
		}
	}
	return worst, nil
}

// Image judges a still image.
func (t *Tencent) Image(ctx context.Context, id string, image []byte) (Finding, error) {
	if len(image) > MaxImageBytes {
		return Finding{Unjudged, "image: too large"}, nil
	}
	r, err := t.call(ctx, "ims", "ImageModeration", map[string]any{"DataId": id, "FileContent": image})
	return r.finding("image"), err
}

// Listen starts a task on the audio at an address. If the provider makes none, the finding says why.
func (t *Tencent) Listen(ctx context.Context, id, address string) (task string, refusal Finding, err error) {
	r, err := t.call(ctx, "ams", "CreateAudioModerationTask", map[string]any{
		"Type": "AUDIO", "Tasks": []any{map[string]any{"DataId": id, "Input": map[string]any{"Type": "URL", "Url": address}}},
	})
	if len(r.Results) == 1 {
		if r.refusal = r.Results[0].Code; r.refusal == "OK" {
			task = r.Results[0].TaskID
		}
	}
	return task, reply{refusal: r.refusal}.finding("audio"), err
}

// Task asks what has become of a task. A suggestion counts only once it has finished.
func (t *Tencent) Task(ctx context.Context, task string) (Finding, error) {
	r, err := t.call(ctx, "ams", "DescribeTaskDetail", map[string]any{"TaskId": task})
	switch r.Status {
	case "PENDING", "RUNNING":
		return Finding{Running, "audio: the task has not ended"}, err
	case "FINISH":
	default:
		r.Suggestion = ""
	}
	return r.finding("audio"), err
}
