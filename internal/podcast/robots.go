package podcast

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// robots matches the agents of crawlers, monitors and scripts, and of watches, which repeat their phone's download.
var robots = regexp.MustCompile(`(?i)(^|[^u])bot\b|bot[/_;-]|crawl|spider|slurp|scrap|archiver|monitor|validat|headless|preview|externalhit|feedfetcher|` +
	`^(curl|wget|python|go-http-client|java/|libwww|node|axios|ruby|php|guzzle|apache-httpclient|itms|podcastindex|storyhall|atc/)`)

// probeBytes is the least that a range must ask for to be a download, not a look at the file's size or tags.
const probeBytes = 64 << 10

// IsDownload reports whether a request for audio of that size is a person's app fetching it to play.
func IsDownload(r *http.Request, size int64) bool {
	if r.Method != http.MethodGet || r.UserAgent() == "" || robots.MatchString(r.UserAgent()) {
		return false
	}
	from, to, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("Range"), "bytes="), "-")
	first, _ := strconv.ParseInt(from, 10, 64) // without a start, the end is a length
	last, err := strconv.ParseInt(to, 10, 64)
	if size <= 0 {
		size = probeBytes
	}
	return err != nil || last-first+1 >= min(probeBytes, size)
}
