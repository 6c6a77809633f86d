// Package aliyun sends codes through Alibaba Cloud's SMS service.
package aliyun

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// Endpoint is the service's own address.
const Endpoint = "https://dysmsapi.aliyuncs.com"

// The failures that concern one number.
var (
	ErrBadNumber = errors.New("Aliyun does not take the number")
	ErrTooOften  = errors.New("Aliyun has sent the number too many messages")
)

// SMS is an account with the service. Its template has the one variable ${code}.
type SMS struct {
	Endpoint, KeyID, Secret, SignName, Template string
}

var client = &http.Client{Timeout: 10 * time.Second}

// Send sends a code to a number in E.164. It tries once, as a repeat would be a second message. Its errors hold neither.
func (s SMS) Send(ctx context.Context, number, code string) error {
	query := url.Values{
		"PhoneNumbers": {strings.TrimPrefix(strings.TrimPrefix(number, "+86"), "+")},
		"SignName":     {s.SignName}, "TemplateCode": {s.Template}, "TemplateParam": {`{"code":"` + code + `"}`},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Endpoint+"/", nil)
	if err != nil {
		return err
	}
	request.URL.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	sign(request, s.KeyID, s.Secret, map[string]string{
		"x-acs-action": "SendSms", "x-acs-version": "2017-05-25",
		"x-acs-date": time.Now().UTC().Format(time.RFC3339), "x-acs-signature-nonce": rand.Text(),
	})
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("reach Aliyun: %w", errors.Unwrap(err)) // the outer error spells the query
	}
	defer response.Body.Close()
	var reply struct{ Code string }
	if json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&reply) != nil {
		return fmt.Errorf("Aliyun answered %s", response.Status)
	}
	switch reply.Code {
	case "OK":
		return nil
	case "isv.MOBILE_NUMBER_ILLEGAL":
		return ErrBadNumber
	case "isv.BUSINESS_LIMIT_CONTROL":
		return ErrTooOften
	}
	return fmt.Errorf("Aliyun answered with the code %q", reply.Code)
}

// sign adds the headers to a request with no body and a sorted query, and signs it by method V3.
func sign(r *http.Request, keyID, secret string, headers map[string]string) {
	const algorithm = "ACS3-HMAC-SHA256"
	headers["host"], headers["x-acs-content-sha256"] = r.URL.Host, hashOf("")
	names := slices.Sorted(maps.Keys(headers))
	var lines strings.Builder
	for _, name := range names {
		r.Header.Set(name, headers[name])
		lines.WriteString(name + ":" + headers[name] + "\n")
	}
	signed := strings.Join(names, ";")
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(algorithm + "\n" + hashOf(strings.Join([]string{r.Method, "/", r.URL.RawQuery, lines.String(), signed, hashOf("")}, "\n"))))
	r.Header.Set("Authorization", fmt.Sprintf("%s Credential=%s,SignedHeaders=%s,Signature=%x", algorithm, keyID, signed, mac.Sum(nil)))
}

func hashOf(text string) string {
	hash := sha256.Sum256([]byte(text))
	return hex.EncodeToString(hash[:])
}
