package logintest

import (
	"fmt"
	"net/http"
	"net/url"
)

// wechat answers everything with 200 and as plain text, and gives each app its own id for a person.
func (s *Server) wechat(codeName string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g, failure := s.exchange(r.FormValue("appid"), r.FormValue("secret"), r.FormValue(codeName), "", refusals{40125, 40029, 40163, nil})
		if g == nil {
			reply(w, http.StatusOK, "text/plain", object{"errcode": failure, "errmsg": "failed"})
			return
		}
		answer := object{"openid": g.app + "-" + g.ID, "session_key": "key", "access_token": "token", "expires_in": 7200}
		if g.Union != "" {
			answer["unionid"] = g.Union
		}
		if g.Snapshot {
			answer["is_snapshotuser"] = 1
		}
		reply(w, http.StatusOK, "text/plain", answer)
	}
}

func (s *Server) qqToken(w http.ResponseWriter, r *http.Request) {
	code := r.FormValue("code")
	g, failure := s.exchange(r.FormValue("client_id"), r.FormValue("client_secret"), code, r.FormValue("redirect_uri"), refusals{100009, 100019, 100020, 100010})
	if g == nil {
		fmt.Fprintf(w, `callback( {"error":%v,"error_description":"failed"} );`, failure)
		return
	}
	if failure == OtherApp {
		g.app = "another"
	}
	fmt.Fprint(w, url.Values{"access_token": {code}, "expires_in": {"7776000"}}.Encode())
}

func (s *Server) qqMe(w http.ResponseWriter, r *http.Request) {
	if g := s.grants[r.FormValue("access_token")]; g != nil {
		fmt.Fprintf(w, "callback( {\"client_id\":%q,\"openid\":%q} );\n", g.app, g.ID)
	} else {
		fmt.Fprint(w, `callback( {"error":100016,"error_description":"access token check failed"} );`)
	}
}

func (s *Server) weibo(w http.ResponseWriter, r *http.Request) {
	g, failure := s.exchange(r.FormValue("client_id"), r.FormValue("client_secret"), r.FormValue("code"), r.FormValue("redirect_uri"), refusals{21324, 21325, 21325, 21322})
	if g == nil {
		reply(w, http.StatusBadRequest, "application/json", object{"error": "failed", "error_code": failure, "error_description": "failed"})
		return
	}
	reply(w, http.StatusOK, "text/plain", object{"access_token": "token", "expires_in": "157679999", "uid": g.ID})
}
