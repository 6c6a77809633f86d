package main

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	osuser "os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// postgres starts a new PostgreSQL that syncs every commit, runs the script in it, and returns how to reach it over
// its Unix socket.
func (r *rig) postgres(script string) string {
	initdb := program("initdb", "/usr/lib/postgresql/*/bin/initdb")
	dir, address := r.folder("postgres"), freeAddress()
	_, port, _ := net.SplitHostPort(address)
	command := func(name string, args ...string) *exec.Cmd {
		c := exec.Command(filepath.Join(filepath.Dir(initdb), name), append([]string{"-D", dir}, args...)...)
		if c.Dir, c.Stderr = dir, io.Discard; os.Geteuid() == 0 { // it refuses to run as root
			nobody := must(osuser.Lookup("nobody"))
			uid, gid := must(strconv.Atoi(nobody.Uid)), must(strconv.Atoi(nobody.Gid))
			check(os.Chown(dir, uid, gid))
			c.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
		}
		return c
	}
	check(command("initdb", "--username=bench", "--auth=trust", "--no-locale", "--encoding=UTF8").Run())
	r.start(command("postgres", "-h", "127.0.0.1", "-p", port, "-k", dir,
		"-c", "shared_buffers=1GB", "-c", "max_wal_size=8GB", "-c", "checkpoint_timeout=1h", "-c", "jit=off"), address)

	dsn, ctx := "user=bench dbname=postgres host="+dir+" port="+port, context.Background()
	var conn *pgx.Conn
	until("PostgreSQL takes connections", func() bool {
		conn, _ = pgx.Connect(ctx, dsn)
		return conn != nil
	})
	defer conn.Close(ctx)
	must(conn.Exec(ctx, script))
	return dsn
}
