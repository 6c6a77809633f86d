package broker

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Embed starts a NATS server inside this process, on no port, with its files in dir.
func Embed(dir string, logger *slog.Logger) (*Broker, error) {
	s, err := server.NewServer(&server.Options{
		ServerName:        "storyhall",
		DontListen:        true,
		NoSigs:            true,
		JetStream:         true,
		JetStreamMaxStore: math.MaxInt64 / 2, // the default is a share of the space that is free at start-up
		StoreDir:          dir,
		SyncAlways:        true,
	})
	if err != nil {
		return nil, err
	}
	s.SetLogger(serverLog{logger.With("part", "nats")}, false, false)
	s.Start()
	stop := func() { s.Shutdown(); s.WaitForShutdown() }
	if !s.JetStreamEnabled() || !s.ReadyForConnections(time.Minute) {
		stop()
		return nil, errors.New("the embedded NATS server did not start; the lines above say why")
	}
	conn, err := nats.Connect("", nats.InProcessServer(s))
	if err != nil {
		stop()
		return nil, err
	}
	js, err := jetstream.New(conn)
	return &Broker{Conn: conn, JetStream: js, Replicas: 1, stop: stop}, err
}

// serverLog passes on the server's warnings and errors.
type serverLog struct{ to *slog.Logger }

func (serverLog) Noticef(string, ...any)           {}
func (serverLog) Debugf(string, ...any)            {}
func (serverLog) Tracef(string, ...any)            {}
func (l serverLog) Warnf(format string, v ...any)  { l.to.Warn(fmt.Sprintf(format, v...)) }
func (l serverLog) Errorf(format string, v ...any) { l.to.Error(fmt.Sprintf(format, v...)) }
func (l serverLog) Fatalf(format string, v ...any) { l.to.Error(fmt.Sprintf(format, v...)) }
