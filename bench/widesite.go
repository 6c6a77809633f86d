package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"storyhall/deploy/local"
)

// timedSite is a stocked site in the race wide.
type timedSite struct {
	*stocked
	flags   []string // of the node that gets the requests
	moved   timing   // how it came to the cluster
	feedURL string   // a podcast to import, with audio at any path under it
}

func (r *rig) timedSites() (small, large *timedSite) {
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, podcastFeed)
		} else {
			must(w.Write(freshAudio()))
		}
	}))
	r.stops = append(r.stops, host.Close)
	sites := []*timedSite{{stocked: r.copied(smallSize())}, {stocked: r.copied(largeSize())}}
	if *onCluster {
		r.moveToCluster(sites)
	}
	for _, s := range sites {
		s.flags, s.feedURL = append(s.flags, "--data", s.data, "--fetch-private"), host.URL
		s.More["category"] = s.Categories
		s.site = r.product(s.flags...).built()
	}
	return sites[0], sites[1]
}

// moveToCluster moves stopped sites to the servers of a cluster, and starts the writer of each.
func (r *rig) moveToCluster(sites []*timedSite) {
	rack := local.NewRack(r.folder("rack"))
	r.stops = append(r.stops, rack.Close)
	engines := must(rack.Engines(len(sites)))
	for i, s := range sites {
		user, writer := fmt.Sprint("site", i), r.folder("writer")
		s.moved = r.command(nil, "move", "--data", s.data, "--to-data", writer,
			"--to-nats", engines.NATS.URLs(user), "--to-s3", rack.S3URL(engines.S3, user))
		if s.moved.failed {
			panic(s.moved.note)
		}
		check(os.RemoveAll(s.data))
		if i > 0 { // or one site's indexing would wait for the other's
			own := local.NewRack(r.folder("meilisearch"))
			r.stops = append(r.stops, own.Close)
			engines.Meilisearch = must(own.Meilisearch(rack.Secret))
		}
		// With every server on one machine, a lease must outlast a busy moment.
		flags := append(engines.Flags(user, i, user), "--lease", "1m", "--fetch-private")
		r.product(slices.Concat(flags, []string{"--data", writer})...).built()
		s.flags, s.data = slices.Concat(flags, []string{"--reads-only"}), r.folder("forwarder")
	}
}

// built waits until a site that may lack its views, and so can't tell who calls, has them all.
func (s *site) built() *site {
	until("the site knows its administrator", func() bool {
		status, _ := s.fetch("/admin/projections", s.admin)
		return status == http.StatusOK
	})
	s.caughtUp()
	return s
}

// settle is caughtUp, but for Meilisearch, which takes its time over each change and holds up no other read.
func (s *timedSite) settle() {
	until("the views have caught up", func() bool {
		return !slices.ContainsFunc(s.projections(), func(p projection) bool {
			return p.Lag > 0 && (!*onCluster || !strings.HasSuffix(p.Name, "search"))
		})
	})
}

// operatorKey returns the key that recovers an account.
func (s *timedSite) operatorKey() string {
	return string(must(os.ReadFile(filepath.Join(s.data, "operator.key"))))
}
