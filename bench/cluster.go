package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// cluster starts the topology of compose.yaml, and returns the site at its writer and at the node that forwards.
func (r *rig) cluster() (writer, forwarder *site) {
	launcher, balancer := filepath.Join(r.dir, "cluster"), freeAddress()
	build := exec.Command("go", "build", "-o", launcher, "./deploy/cluster")
	build.Dir, build.Stderr = "..", os.Stderr
	check(build.Run())

	// With every server on one machine, a lease must outlast a busy moment.
	servers := exec.Command(launcher, "-listen", balancer, "-binary", r.binary, "--", "--rate-limits", "off", "--lease", "1m")
	servers.Dir, servers.Env = "..", append(os.Environ(), "STORYHALL_ADMIN_PASSWORD="+password)
	output := must(servers.StdoutPipe())
	r.start(servers, balancer)
	writer, forwarder = new(site), new(site)
	must(fmt.Fscanf(output, "The writer is at %s\nThe other node is at %s\n", &writer.address, &forwarder.address))
	writer.admin = forwarder.logIn("admin")
	forwarder.admin = writer.admin
	return writer, forwarder
}

func init() {
	races["cluster"] = func(r *rig) {
		writer, forwarder := r.cluster()
		// Each side has every other round's albums.
		through := shop{site: forwarder, users: forwarder.signUp(buyers, 1e12), orders: scaled(8000)}
		through.albums = forwarder.publish(max(1000, 2*through.orders*(1+*rounds)/buyers+1), paidAlbum)
		direct := through
		direct.site = writer
		r.compare("Wallet checkouts, cluster, forwarded", "the same, sent to the writer's node", 0.5,
			func(round int) result { return through.checkout(2 * round) },
			func(round int) result { return direct.checkout(2*round + 1) })

		forwarder.caughtUp()
		page := albumPages(through.albums[:1000], through.users[:20], scaled(100_000))
		empty := r.baseline("empty", string(call[json.RawMessage](forwarder, "GET /albums/"+through.albums[500], forwarder.admin, nil)))
		r.compare("Album page (API), cluster", "an empty handler with the same bytes", 0.7,
			func(round int) result { return forwarder.timed("cluster-album", round, page) },
			page.at(empty))
	}
}
