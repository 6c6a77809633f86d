// Package paytest has mocks of the payment providers, written from their documentation and SDKs. They verify what the
// site signs, sign what they send, and play the documented failures.
package paytest

import (
	"bytes"
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Object is a JSON object.
type Object = map[string]any

const (
	merchant = "1900000109"
	apiKey   = "0123456789abcdef0123456789abcdef"
	keyID    = "PUB_KEY_ID_0119000001"
)

var keys = sync.OnceValues(func() (ours, theirs *rsa.PrivateKey) {
	ours, _ = rsa.GenerateKey(rand.Reader, 2048) // it fails only for a size that is too small
	theirs, _ = rsa.GenerateKey(rand.Reader, 2048)
	return ours, theirs
})

// WeChat is WeChat Pay. Lock it to look at its fields or change them.
type WeChat struct {
	sync.Mutex
	Trades  map[string]*Trade
	Refunds map[string]*Refund
	// Failures are the next answers to calls whose path ends in the key, each as a status and a code.
	Failures map[string][]string
	// RefundState is what a new refund is: SUCCESS by default.
	RefundState string

	t        testing.TB
	url, app string
}

// Trade is one order at WeChat Pay.
type Trade struct {
	State   string
	Request gjson.Result
}

// Refund is one refund at a provider.
type Refund struct {
	Payment, State, Key string
	Amount              int64
}

// StartWeChat runs the mock until the test ends, for an app and for the mini-program whose id is that and "_mini".
func StartWeChat(t testing.TB, app string) *WeChat {
	m := &WeChat{Trades: map[string]*Trade{}, Refunds: map[string]*Refund{}, Failures: map[string][]string{}, RefundState: "SUCCESS", t: t, app: app}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// Flags returns the flags that connect a site to the mock.
func (m *WeChat) Flags() []string {
	ours, theirs := keys()
	file := func(der []byte, err error) string {
		require.NoError(m.t, err)
		name := filepath.Join(m.t.TempDir(), "key.pem")
		require.NoError(m.t, os.WriteFile(name, pem.EncodeToMemory(&pem.Block{Type: "KEY", Bytes: der}), 0o600))
		return name
	}
	return []string{"--wechat-pay-url", m.url, "--wechat-pay-merchant", merchant, "--wechat-pay-app", m.app, "--wechat-pay-serial", "3775B6A4",
		"--wechat-pay-secret", apiKey, "--wechat-pay-key", file(x509.MarshalPKCS8PrivateKey(ours)),
		"--wechat-pay-public-key", keyID + "=" + file(x509.MarshalPKIXPublicKey(&theirs.PublicKey))}
}

// With runs f with the mock locked.
func (m *WeChat) With(f func()) {
	m.Lock()
	defer m.Unlock()
	f()
}

// SignedByMerchant reports whether the merchant's key signed those lines.
func SignedByMerchant(signature string, lines ...string) bool {
	ours, _ := keys()
	raw, _ := base64.StdEncoding.DecodeString(signature) // what is not Base64 verifies as nothing
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n") + "\n"))
	return rsa.VerifyPKCS1v15(&ours.PublicKey, crypto.SHA256, sum[:], raw) == nil
}

func signAsWeChat(h http.Header, at time.Time, body []byte) {
	_, theirs := keys()
	stamp, nonce := strconv.FormatInt(at.Unix(), 10), rand.Text()
	sum := sha256.Sum256([]byte(stamp + "\n" + nonce + "\n" + string(body) + "\n"))
	signature, _ := rsa.SignPKCS1v15(nil, theirs, crypto.SHA256, sum[:]) // the key is large enough
	h.Set("Wechatpay-Timestamp", stamp)
	h.Set("Wechatpay-Nonce", nonce)
	h.Set("Wechatpay-Serial", keyID)
	h.Set("Wechatpay-Signature", base64.StdEncoding.EncodeToString(signature))
}

var (
	authorization = regexp.MustCompile(`^WECHATPAY2-SHA256-RSA2048 mchid="` + merchant + `",nonce_str="(\w+)",timestamp="(\d+)",serial_no="3775B6A4",signature="(.+)"$`)
	tradeNumber   = regexp.MustCompile(`^[\w|*-]{6,32}$`)
)

func (m *WeChat) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a broken body fails the signature
	m.Lock()
	defer m.Unlock()
	status, answer := http.StatusUnauthorized, Object{"code": "SIGN_ERROR"}
	if said := authorization.FindStringSubmatch(r.Header.Get("Authorization")); said != nil &&
		SignedByMerchant(said[3], r.Method, r.URL.RequestURI(), said[2], said[1], string(body)) {
		status, answer = m.answer(r.URL.Path, gjson.ParseBytes(body))
	}
	var sent []byte
	if answer != nil {
		sent, _ = json.Marshal(answer) // of strings and numbers
	}
	signAsWeChat(w.Header(), time.Now(), sent)
	w.WriteHeader(status)
	_, _ = w.Write(sent)
}

func (m *WeChat) answer(path string, body gjson.Result) (int, Object) {
	for end, failures := range m.Failures {
		if strings.HasSuffix(path, end) && len(failures) > 0 {
			m.Failures[end] = failures[1:]
			status, _ := strconv.Atoi(failures[0][:3]) // the test wrote it
			return status, Object{"code": failures[0][4:]}
		}
	}
	if key, ok := strings.CutPrefix(path, "/v3/refund/domestic/refunds"); ok {
		return m.refund(strings.TrimPrefix(key, "/"), body)
	}
	rest, byNumber := strings.CutPrefix(path, "/v3/pay/transactions/out-trade-no/")
	number, closing := strings.CutSuffix(rest, "/close")
	switch trade := m.Trades[number]; {
	case !byNumber:
		return m.open(filepath.Base(path), body)
	case trade == nil:
		return http.StatusNotFound, Object{"code": "ORDER_NOT_EXIST"}
	case !closing:
		return http.StatusOK, m.transaction(number)
	case trade.State == "SUCCESS":
		return http.StatusBadRequest, Object{"code": "ORDERPAID"}
	default:
		trade.State = "CLOSED"
		return http.StatusNoContent, nil
	}
}

func (m *WeChat) open(scene string, body gjson.Result) (int, Object) {
	number := body.Get("out_trade_no").String()
	needs := map[string]string{"native": "notify_url", "jsapi": "payer.openid", "h5": "scene_info.payer_client_ip"}[scene]
	app := body.Get("appid").String()
	if scene == "jsapi" && !strings.HasPrefix(body.Get(needs).String(), app+"-") { // as logintest makes openids
		return http.StatusBadRequest, Object{"code": "OPENID_MISMATCH"}
	}
	if !tradeNumber.MatchString(number) || body.Get(needs).String() == "" || app != m.app && app != m.app+"_mini" ||
		body.Get("amount.total").Int() < 1 || len(body.Get("description").String()) > 127 {
		return http.StatusBadRequest, Object{"code": "PARAM_ERROR"}
	}
	if m.Trades[number] == nil {
		m.Trades[number] = &Trade{"NOTPAY", body}
	} else if m.Trades[number].Request.Raw != body.Raw {
		return http.StatusForbidden, Object{"code": "OUT_TRADE_NO_USED"}
	}
	return http.StatusOK, map[string]Object{
		"native": {"code_url": "weixin://wxpay/bizpayurl?pr=" + number}, "jsapi": {"prepay_id": "wx" + number},
		"h5": {"h5_url": m.url + "/checkmweb?prepay_id=wx" + number},
	}[scene]
}

func (m *WeChat) refund(key string, body gjson.Result) (int, Object) {
	if key == "" {
		key = body.Get("out_refund_no").String()
		refund := &Refund{body.Get("out_trade_no").String(), m.RefundState, key, body.Get("amount.refund").Int()}
		if trade := m.Trades[refund.Payment]; trade == nil || trade.State != "SUCCESS" ||
			m.Refunds[key] == nil && refunded(m.Refunds, refund.Payment)+refund.Amount > trade.Request.Get("amount.total").Int() {
			return http.StatusBadRequest, Object{"code": "INVALID_REQUEST"}
		} else if m.Refunds[key] == nil {
			m.Refunds[key] = refund
		}
	}
	if m.Refunds[key] == nil {
		return http.StatusNotFound, Object{"code": "RESOURCE_NOT_EXISTS"}
	}
	return http.StatusOK, Object{"status": m.Refunds[key].State}
}

func refunded(refunds map[string]*Refund, payment string) (sum int64) {
	for _, r := range refunds {
		if r.Payment == payment && r.State != "CLOSED" && r.State != "failed" {
			sum += r.Amount
		}
	}
	return sum
}

// Refunded returns how much of a payment has gone back, or is on its way.
func (m *WeChat) Refunded(payment string) (sum int64) {
	m.With(func() { sum = refunded(m.Refunds, payment) })
	return sum
}

func (m *WeChat) transaction(number string) Object {
	trade := m.Trades[number]
	return Object{"appid": trade.Request.Get("appid").String(), "mchid": merchant, "out_trade_no": number, "transaction_id": "4200" + number, "trade_state": trade.State,
		"amount": Object{"total": trade.Request.Get("amount.total").Int(), "payer_total": 1, "currency": "CNY"}}
}

// Pay has the buyer pay, even for a trade that is closed, and returns the transaction. It tells nobody.
func (m *WeChat) Pay(number string) (transaction Object) {
	m.With(func() { m.Trades[number].State = "SUCCESS"; transaction = m.transaction(number) })
	return transaction
}

// Notify sends a site a notification that was signed at a time, and returns the status of the answer.
// tamper, if given, may change the request.
func (m *WeChat) Notify(site string, resource Object, at time.Time, tamper func(http.Header)) int {
	plain, err := json.Marshal(resource)
	require.NoError(m.t, err)
	block, err := aes.NewCipher([]byte(apiKey))
	require.NoError(m.t, err)
	gcm, err := cipher.NewGCM(block)
	require.NoError(m.t, err)
	nonce := rand.Text()[:12]
	body, err := json.Marshal(Object{"event_type": "TRANSACTION.SUCCESS", "resource": Object{"algorithm": "AEAD_AES_256_GCM",
		"nonce": nonce, "associated_data": "transaction", "ciphertext": gcm.Seal(nil, []byte(nonce), plain, []byte("transaction"))}})
	require.NoError(m.t, err)
	header := http.Header{}
	if signAsWeChat(header, at, body); tamper != nil {
		tamper(header)
	}
	return notify(m.t, site, "wechat", header, body)
}

func notify(t testing.TB, site, provider string, header http.Header, body []byte) int {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, site+"/api/v1/payments/"+provider+"/notifications", bytes.NewReader(body))
	require.NoError(t, err)
	request.Header = header
	header.Set("Content-Type", "application/json")
	answer, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer answer.Body.Close()
	return answer.StatusCode
}
