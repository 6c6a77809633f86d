//go:build unix

package local

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"storyhall/deploy"
	"storyhall/internal/media"
)

// Bucket is the bucket that nginx passes on.
const Bucket = "storyhall-media"

// NATS is a cluster of three servers.
type NATS struct {
	Servers [3]*Process
	secret  string
}

// NATS starts a cluster. Beside the user storyhall, it has as many sites, each an account with the user site0, site1…
func (r *Rack) NATS(sites int) (*NATS, error) {
	binary, err := r.Build("nats-server", "github.com/nats-io/nats-server/v2")
	if err != nil {
		return nil, err
	}
	shared, account, _ := strings.Cut(strings.TrimSuffix(deploy.NATS, "}\n"), "  STORYHALL")
	accounts := []string{"  STORYHALL" + account}
	for i := range sites {
		accounts = append(accounts, fmt.Sprint("  SITE", i)+strings.Replace(account, "user: storyhall", fmt.Sprint("user: site", i), 1))
	}
	config := shared + strings.Join(accounts, "")
	env, routes := []string{"NATS_STORE=store", "NATS_PASSWORD=" + r.Secret}, [3]string{}
	for i := range routes {
		routes[i] = FreeAddress()
		env = append(env, fmt.Sprintf(`NATS_ROUTE_%d="nats://route:%s@%s"`, i+1, r.Secret, routes[i]))
	}
	n := &NATS{secret: r.Secret}
	var starts errgroup.Group
	for i := range n.Servers {
		starts.Go(func() (err error) {
			name, address, monitor := fmt.Sprint("nats-", i+1), FreeAddress(), FreeAddress()
			own := []string{"NATS_NAME=" + name, `NATS_LISTEN="` + address + `"`, `NATS_MONITOR="` + monitor + `"`, `NATS_CLUSTER="` + routes[i] + `"`}
			n.Servers[i], err = r.run(name, address, answers("http://"+monitor+"/healthz"), map[string]string{"nats.conf": config + "}\n"},
				append(own, env...), binary, "-c", "nats.conf")
			return err
		})
	}
	return n, starts.Wait()
}

// URLs returns --nats for a user.
func (n *NATS) URLs(user string) string {
	var urls []string
	for _, server := range n.Servers {
		urls = append(urls, fmt.Sprintf("nats://%s:%s@%s", user, n.secret, server.Address))
	}
	return strings.Join(urls, ",")
}

// Redis starts a server that keeps nothing on disk, with more lines of configuration.
func (r *Rack) Redis(name string, config ...string) (*Process, error) {
	return r.redis("redis-server", name, append(config, `save ""`, "databases 256", "requirepass "+r.Secret, "masterauth "+r.Secret))
}

// Sentinel starts a Sentinel that alone watches a master, under the name storyhall.
func (r *Rack) Sentinel(master *Process) (*Process, error) {
	return r.redis("redis-sentinel", "sentinel", []string{
		"sentinel monitor storyhall 127.0.0.1 " + port(master.Address) + " 1", "sentinel auth-pass storyhall " + r.Secret,
		"sentinel down-after-milliseconds storyhall 1000", "sentinel failover-timeout storyhall 3000",
	})
}

func (r *Rack) redis(program, name string, config []string) (*Process, error) {
	address := FreeAddress()
	text := strings.Join(append([]string{"bind 127.0.0.1", "port " + port(address)}, config...), "\n") + "\n"
	return r.run(name, address, listens(address), map[string]string{"redis.conf": text}, nil, program, "./redis.conf")
}

// RedisURL returns --redis for one of a server's databases.
func (r *Rack) RedisURL(server *Process, database int) string {
	return fmt.Sprintf("redis://:%s@%s/%d", r.Secret, server.Address, database)
}

// S3 starts SeaweedFS, with the bucket made.
func (r *Rack) S3() (*Process, error) {
	address := FreeAddress()
	args := []string{"weed", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=.", "-master.telemetry=false", "-master.raftHashicorp",
		"-master.electionTimeout=1s", "-master.volumeSizeLimitMB=1024", "-volume.max=100", "-volume.minFreeSpace=100MiB", "-filer", "-s3",
		"-s3.config=s3.json", "-s3.port=" + port(address), "-s3.port.iceberg=0", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"}
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		args = append(args, "-"+flag+"="+port(FreeAddress()))
	}
	identities := fmt.Sprintf(`{"identities": [{"name": "storyhall", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": "storyhall", "secretKey": %q}]}]}`, r.Secret)
	listening := listens(address)
	ready := func() bool { return listening() && r.stores(r.S3URL(&Process{Address: address}, "")) == nil }
	return r.run("s3", address, ready, map[string]string{"s3.json": identities}, nil, args...)
}

// stores returns nil once a store takes files, which is a while after it listens.
func (r *Rack) stores(address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	store, err := media.OpenS3(ctx, address, "", time.Now)
	if err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(r.Dir, "s3.log")) // any file will do
	if err != nil {
		return err
	}
	defer file.Close()
	if err := store.Put(ctx, "probe", &media.Spooled{File: file}); err != nil {
		return err
	}
	return store.Delete(ctx, "probe")
}

// S3URL returns --s3 for a folder of the bucket.
func (r *Rack) S3URL(server *Process, folder string) string {
	return fmt.Sprintf("http://storyhall:%s@%s/%s/%s", r.Secret, server.Address, Bucket, folder)
}

// Storyhall starts a node of the program at binary.
func (r *Rack) Storyhall(name, binary string, env []string, flags ...string) (*Process, error) {
	address := FreeAddress()
	args := append([]string{binary, "serve", "--data", "data", "--listen", address}, flags...)
	serving := answers("http://" + address + "/readyz")
	ready := func() bool { // its first run may still be under way when it first answers
		output, _ := os.ReadFile(filepath.Join(r.Dir, name+".log"))
		return strings.Contains(string(output), "is ready at") && serving()
	}
	return r.run(name, address, ready, nil, env, args...)
}

// Nginx starts the load balancer at an address, before two nodes and a store.
func (r *Rack) Nginx(address string, nodes [2]*Process, s3 *Process) (*Process, error) {
	site := strings.NewReplacer("storyhall-1:8080", nodes[0].Address, "storyhall-2:8080", nodes[1].Address, "s3:8333", s3.Address,
		"listen 8080", "listen "+address).Replace(deploy.Nginx)
	const config = `daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }
		http { access_log off; client_body_temp_path body; proxy_temp_path proxy;
		fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
`
	return r.run("nginx", address, answers("http://"+address+"/healthz"), map[string]string{"nginx.conf": config + site + "}\n"}, nil,
		"nginx", "-e", "stderr", "-p", filepath.Join(r.Dir, "nginx"), "-c", "nginx.conf")
}
