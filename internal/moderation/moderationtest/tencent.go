// Package moderationtest stands in for Tencent Cloud's moderation, as its documents and SDK describe it.
//
// It checks signatures, limits and encodings, and fetches audio. It judges by markers in the content: "[block]",
// "[review]", "[silent]" for an answer with no suggestion, and in audio "[broken]" for a task that ends in an error.
package moderationtest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"
	"unicode/utf8"
)

// The one account.
const (
	SecretID  = "AKIDexample"
	SecretKey = "example-key"
)

type object = map[string]any

// Tencent is the three services, at one address.
type Tencent struct {
	*httptest.Server

	mutex    sync.Mutex
	failures map[string][]string
	calls    map[string][]time.Time
	tasks    []*task
}

type task struct {
	audio []byte
	polls int
}

// Start runs the services until the test ends.
func Start(t testing.TB) *Tencent {
	m := &Tencent{failures: map[string][]string{}, calls: map[string][]time.Time{}}
	m.Server = httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(m.Close)
	return m
}

// Flags returns the flags that have a site use the services.
func (m *Tencent) Flags() []string {
	return []string{"--tencent-secret-id", SecretID, "--tencent-secret-key", SecretKey, "--tencent-endpoint", m.URL}
}

// Fail has the next calls of an action fail with these codes. "502" is a gateway's failure, and "Item" that of one
// task within a reply that succeeds.
func (m *Tencent) Fail(action string, codes ...string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.failures[action] = codes
}

// Calls returns how often an action was called.
func (m *Tencent) Calls(action string) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.calls[action])
}

var services = map[string]struct {
	name      string
	perSecond int
}{"TextModeration": {"tms", 1000}, "ImageModeration": {"ims", 100}, "CreateAudioModerationTask": {"ams", 20}, "DescribeTaskDetail": {"ams", 20}}

func (m *Tencent) serve(w http.ResponseWriter, r *http.Request) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	body, _ := io.ReadAll(r.Body) // a part of one fails the signature
	action := r.Header.Get("X-TC-Action")
	m.calls[action] = append(m.calls[action], time.Now())
	calls, limit := m.calls[action], services[action].perSecond
	var code string
	var reply object
	switch planned := m.failures[action]; {
	case !signed(r, services[action].name, body):
		code = "AuthFailure.SignatureFailure"
	case r.Header.Get("X-TC-Version") != "2020-12-29" || r.Header.Get("X-TC-Region") == "":
		code = "NoSuchVersion"
	case len(calls) > limit && time.Since(calls[len(calls)-1-limit]) < time.Second:
		code = "RequestLimitExceeded"
	case len(planned) > 0:
		code, m.failures[action] = planned[0], planned[1:]
	default:
		reply, code = m.answer(action, body)
	}
	switch code {
	case "":
	case "502":
		w.WriteHeader(http.StatusBadGateway)
		return
	case "Item":
		reply = object{"Results": []object{{"TaskId": "", "Code": "InvalidParameter", "Message": "no"}}}
	default:
		reply = object{"Error": object{"Code": code, "Message": string(body)}}
	}
	reply["RequestId"] = "request"
	_ = json.NewEncoder(w).Encode(object{"Response": reply}) // the client may have left
}

func signed(r *http.Request, service string, body []byte) bool {
	mac := func(key []byte, text string) []byte {
		h := hmac.New(sha256.New, key)
		h.Write([]byte(text))
		return h.Sum(nil)
	}
	seconds, _ := strconv.ParseInt(r.Header.Get("X-TC-Timestamp"), 10, 64) // none is long ago
	day := time.Unix(seconds, 0).UTC().Format(time.DateOnly)
	scope := day + "/" + service + "/tc3_request"
	request := fmt.Sprintf("POST\n/\n\ncontent-type:application/json\nhost:%s\n\ncontent-type;host\n%x", r.Host, sha256.Sum256(body))
	key := mac(mac(mac([]byte("TC3"+SecretKey), day), service), "tc3_request")
	signature := mac(key, fmt.Sprintf("TC3-HMAC-SHA256\n%d\n%s\n%x", seconds, scope, sha256.Sum256([]byte(request))))
	return time.Since(time.Unix(seconds, 0)).Abs() < 5*time.Minute && r.Header.Get("Authorization") ==
		fmt.Sprintf("TC3-HMAC-SHA256 Credential=%s/%s, SignedHeaders=content-type;host, Signature=%x", SecretID, scope, signature)
}

var validDataID = regexp.MustCompile(`^[\w@#-]{0,64}$`)

func (m *Tencent) answer(action string, body []byte) (reply object, code string) {
	var in struct {
		DataID, TaskID       string
		Content, FileContent []byte
		Tasks                []struct{ Input struct{ Type, URL string } }
	}
	if json.Unmarshal(body, &in) != nil || !validDataID.MatchString(in.DataID) {
		return nil, "InvalidParameter"
	}
	switch n, _ := strconv.Atoi(in.TaskID); {
	case action == "TextModeration" && !utf8.Valid(in.Content):
		return nil, "InvalidParameterValue.ErrTextContentType"
	case action == "TextModeration" && (len(in.Content) == 0 || utf8.RuneCount(in.Content) > 10_000):
		return nil, "InvalidParameterValue.ErrTextContentLen"
	case action == "TextModeration":
		return judge(in.Content), ""
	case action == "ImageModeration" && len(in.FileContent) < 16:
		return nil, "InvalidParameterValue.InvalidFileContentSize"
	case action == "ImageModeration":
		return judge(in.FileContent), ""
	case action == "CreateAudioModerationTask" && len(in.Tasks) == 1 && in.Tasks[0].Input.Type == "URL":
		m.tasks = append(m.tasks, &task{audio: download(in.Tasks[0].Input.URL)})
		return object{"Results": []object{{"TaskId": strconv.Itoa(len(m.tasks)), "Code": "OK"}}}, ""
	case action == "DescribeTaskDetail" && n >= 1 && n <= len(m.tasks):
		return m.tasks[n-1].describe(), ""
	}
	return nil, "InvalidParameter"
}

func download(url string) []byte {
	response, err := http.Get(url)
	if err != nil {
		return []byte("[broken]")
	}
	defer response.Body.Close()
	audio, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return []byte("[broken]")
	}
	return audio
}

// describe suggests a pass until the task has finished, as the segments so far may.
func (t *task) describe() object {
	if t.polls++; t.polls == 1 {
		return object{"Status": "RUNNING", "Suggestion": "Pass"}
	} else if bytes.Contains(t.audio, []byte("[broken]")) {
		return object{"Status": "ERROR", "Suggestion": "Pass", "ErrorType": "DECODE_ERROR"}
	}
	reply := judge(t.audio)
	reply["Status"] = "FINISH"
	return reply
}

func judge(content []byte) object {
	switch {
	case bytes.Contains(content, []byte("[block]")):
		return object{"Suggestion": "Block", "Label": "Abuse", "Keywords": nil}
	case bytes.Contains(content, []byte("[review]")):
		return object{"Suggestion": "Review", "Label": "Ad"}
	case bytes.Contains(content, []byte("[silent]")):
		return object{"Suggestion": "", "Label": "Normal"}
	}
	return object{"Suggestion": "Pass", "Label": "Normal"}
}
