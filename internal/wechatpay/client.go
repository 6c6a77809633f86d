// Package wechatpay speaks WeChat Pay's API v3.
package wechatpay

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"storyhall/internal/payment"
)

const (
	mostSkew       = 300 * time.Second
	mostReplyBytes = 1 << 20
)

// Client is one merchant. It implements payment.Provider.
type Client struct {
	URL, AppID, Merchant string
	// MiniAppID is the mini-program that is bound to the merchant too, or else AppID.
	MiniAppID string
	Serial    string // of the merchant's certificate
	Key       *rsa.PrivateKey
	APIKey    []byte
	// Theirs holds WeChat Pay's public keys, by their ids or their certificates' serial numbers.
	Theirs map[string]*rsa.PublicKey
}

// ParseKey reads an RSA key from PEM: a *rsa.PrivateKey, or a *rsa.PublicKey alone or in a certificate.
func ParseKey[K *rsa.PrivateKey | *rsa.PublicKey](text []byte) (K, error) {
	var parsed any
	if block, _ := pem.Decode(text); block != nil {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			parsed = certificate.PublicKey
		} else if parsed, err = x509.ParsePKIXPublicKey(block.Bytes); err != nil {
			parsed, _ = x509.ParsePKCS8PrivateKey(block.Bytes) // a failure leaves no key, which is reported below
		}
	}
	key, ok := parsed.(K)
	if !ok {
		return nil, fmt.Errorf("it holds no %T in PEM", key)
	}
	return key, nil
}

func digest(lines ...string) []byte {
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n") + "\n"))
	return sum[:]
}

func (c *Client) sign(lines ...string) (string, error) {
	signature, err := rsa.SignPKCS1v15(nil, c.Key, crypto.SHA256, digest(lines...))
	return base64.StdEncoding.EncodeToString(signature), err
}

func (c *Client) verify(h http.Header, body []byte) bool {
	key, stamp := c.Theirs[h.Get("Wechatpay-Serial")], h.Get("Wechatpay-Timestamp")
	seconds, badStamp := strconv.ParseInt(stamp, 10, 64)
	signature, badSignature := base64.StdEncoding.DecodeString(h.Get("Wechatpay-Signature"))
	return key != nil && badStamp == nil && badSignature == nil && time.Since(time.Unix(seconds, 0)).Abs() < mostSkew &&
		rsa.VerifyPKCS1v15(key, crypto.SHA256, digest(stamp, h.Get("Wechatpay-Nonce"), string(body)), signature) == nil
}

// failure is an answer that is not a success. Its code has no underscores, as WeChat's spelling varies.
type failure struct {
	status int
	code   string
}

func (f failure) Error() string { return fmt.Sprintf("WeChat Pay answered %d %.40s", f.status, f.code) }

func (f failure) Is(target error) bool {
	return target == payment.ErrRefused && f.status/100 == 4 && f.status != http.StatusTooManyRequests
}

func failedWith(err error, code string) bool {
	f, ok := errors.AsType[failure](err)
	return ok && f.code == code
}

func (c *Client) call(ctx context.Context, method, path string, body, answer any) (err error) {
	var sent []byte
	if body != nil {
		if sent, err = json.Marshal(body); err != nil {
			return err
		}
	}
	stamp, nonce := strconv.FormatInt(time.Now().Unix(), 10), rand.Text()
	signature, err := c.sign(method, path, stamp, nonce, string(sent))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(sent))
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", fmt.Sprintf(`WECHATPAY2-SHA256-RSA2048 mchid=%q,nonce_str=%q,timestamp=%q,serial_no=%q,signature=%q`,
		c.Merchant, nonce, stamp, c.Serial, signature))
	for id := range c.Theirs {
		if strings.HasPrefix(id, "PUB_KEY_ID_") { // asks for the reply to be signed with it
			request.Header.Set("Wechatpay-Serial", id)
		}
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	got, err := io.ReadAll(io.LimitReader(reply.Body, mostReplyBytes))
	switch {
	case err != nil:
		return err
	case reply.StatusCode/100 != 2:
		var said struct{ Code string }
		_ = json.Unmarshal(got, &said) // a gateway's error page has no code
		return failure{reply.StatusCode, strings.ReplaceAll(said.Code, "_", "")}
	case !c.verify(reply.Header, got):
		return errors.New("WeChat Pay's reply has no valid signature: check its public keys and this machine's clock")
	case answer == nil:
		return nil
	}
	return json.Unmarshal(got, answer)
}
