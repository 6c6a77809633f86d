package logintest

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/goccy/go-json"
)

const signName, template = "故事 馆", "SMS_1234"

// Messages returns the codes that were sent to a number, spelled as Aliyun takes it.
func (s *Server) Messages(number string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.messages[number]
}

// sendSMS answers business failures with 200, as Aliyun does.
func (s *Server) sendSMS(w http.ResponseWriter, r *http.Request) {
	var values map[string]string
	status, code := http.StatusOK, s.failure()
	switch {
	case code != nil:
	case !signedByV3(r) || r.Header.Get("x-acs-action") != "SendSms" || r.Header.Get("x-acs-version") != "2017-05-25":
		status, code = http.StatusBadRequest, "SignatureDoesNotMatch"
	case r.FormValue("SignName") != signName:
		code = "isv.SMS_SIGNATURE_ILLEGAL"
	case r.FormValue("TemplateCode") != template:
		code = "isv.SMS_TEMPLATE_ILLEGAL"
	case json.Unmarshal([]byte(r.FormValue("TemplateParam")), &values) != nil:
		code = "isv.INVALID_JSON_PARAM"
	case values["code"] == "":
		code = "isv.TEMPLATE_MISSING_PARAMETERS"
	default:
		number := r.FormValue("PhoneNumbers")
		code, s.messages[number] = "OK", append(s.messages[number], values["code"])
	}
	reply(w, status, "application/json", object{"Code": code, "Message": "about " + r.FormValue("PhoneNumbers"), "RequestId": "1"})
}

func signedByV3(r *http.Request) bool {
	r.Header.Set("Host", r.Host)
	_, signed, _ := strings.Cut(r.Header.Get("Authorization"), "SignedHeaders=")
	names, signature, _ := strings.Cut(signed, ",Signature=")
	var canonical strings.Builder
	canonical.WriteString("POST\n/\n" + strings.ReplaceAll(r.URL.Query().Encode(), "+", "%20") + "\n")
	for name := range strings.SplitSeq(names, ";") {
		canonical.WriteString(name + ":" + r.Header.Get(name) + "\n")
	}
	fmt.Fprintf(&canonical, "\n%s\n%x", names, sha256.Sum256(nil))
	mac := hmac.New(sha256.New, []byte(Secret))
	fmt.Fprintf(mac, "ACS3-HMAC-SHA256\n%x", sha256.Sum256([]byte(canonical.String())))
	return strings.Contains(names, "x-acs-signature-nonce") && signature == fmt.Sprintf("%x", mac.Sum(nil))
}
