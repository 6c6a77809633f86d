package media

import (
	"context"
	"crypto/md5"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// vodSkew is what Tencent advises adding to a link's life, for clocks that differ.
const vodSkew = 5 * time.Minute

var (
	// vodTypes are those of our formats that Tencent VOD serves.
	vodTypes    = []string{".mp3", ".m4a", ".wav"}
	vodKey      = regexp.MustCompile(`^[0-9A-Za-z]{8,20}$`)
	vodReferrer = regexp.MustCompile(`^[0-9A-Za-z*][0-9A-Za-z.-]*$`)
)

// VOD is a store behind Tencent VOD's CDN, with key hotlink protection. Files of a type that VOD does not serve keep the
// store's own addresses.
type VOD struct {
	Store
	origin    *url.URL
	key       string
	referrers string
}

// BehindVOD puts a CDN at origin in front of a store. If there are referrers, only pages on those domains may play.
func BehindVOD(store Store, origin, key string, referrers []string) (*VOD, error) {
	at, err := url.Parse(origin)
	switch {
	case err != nil || at.Host == "":
		return nil, errors.New("the CDN's address is not a URL such as https://audio.example.com")
	case !vodKey.MatchString(key):
		return nil, errors.New("the CDN's key must be 8 to 20 letters or digits")
	case len(referrers) > 10 || slices.ContainsFunc(referrers, func(domain string) bool { return !vodReferrer.MatchString(domain) }):
		return nil, errors.New("the CDN's referrers must be at most 10 domains, such as example.com or *.example.com")
	}
	return &VOD{store, at, key, strings.Join(referrers, ",")}, nil
}

// URL implements Store.
func (v *VOD) URL(ctx context.Context, key string, expires time.Time) (string, error) {
	if !slices.Contains(vodTypes, path.Ext(key)) {
		return v.Store.URL(ctx, key, expires)
	}
	const addresses = "3" // of one listener, whose phone changes networks
	return v.sign(key, expires.Add(vodSkew), addresses, rand.Text()), nil
}

// sign signs the file's folder, not its name. The order of the parameters is fixed.
func (v *VOD) sign(key string, expires time.Time, addresses, nonce string) string {
	at := *v.origin
	at.Path = path.Join("/", at.Path, key)
	signed := v.key + path.Dir(at.Path) + "/"
	for _, part := range [][2]string{{"t", strconv.FormatInt(expires.Unix(), 16)}, {"rlimit", addresses}, {"us", nonce}, {"whref", v.referrers}} {
		if name, value := part[0], part[1]; value != "" {
			signed, at.RawQuery = signed+value, at.RawQuery+name+"="+value+"&"
		}
	}
	at.RawQuery += fmt.Sprintf("sign=%x", md5.Sum([]byte(signed)))
	return at.String()
}
