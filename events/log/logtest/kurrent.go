package logtest

import (
	"errors"
	"io"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// kurrentAppendBytes is what EventStoreDB 24.10 takes in one append by default.
const kurrentAppendBytes = 1 << 20

type recorded = streams.ReadResp_ReadEvent_RecordedEvent

// Kurrent stands in for KurrentDB. It speaks the client's gRPC protocol, and keeps the server's rules for appending at
// an exact revision, for repeated appends, for size, and for reading a stream.
type Kurrent struct {
	streams.UnimplementedStreamsServer
	URL string

	address string
	server  *grpc.Server
	mu      sync.Mutex
	events  map[string][]*recorded
	fault   Fault
	hidden  int
}

// StartKurrent serves on loopback until the test ends.
func StartKurrent(t testing.TB) *Kurrent {
	k := &Kurrent{address: "127.0.0.1:0", events: map[string][]*recorded{}}
	k.Start(t)
	k.URL = "esdb://" + k.address + "?tls=false"
	return k
}

// Start serves again after Stop, with the same address and events.
func (k *Kurrent) Start(t testing.TB) {
	listener, err := net.Listen("tcp", k.address)
	require.NoError(t, err)
	server := grpc.NewServer()
	k.address, k.server = listener.Addr().String(), server
	streams.RegisterStreamsServer(server, k)
	go server.Serve(listener) //nolint:errcheck // it ends with Stop
	t.Cleanup(server.Stop)
}

// Stop drops every connection.
func (k *Kurrent) Stop() { k.server.Stop() }

// FailNext has the next append go wrong.
func (k *Kurrent) FailNext(fault Fault) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.fault = fault
}

// Hide keeps a stream's last events from readers, as while the server is indexing them.
func (k *Kurrent) Hide(events int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.hidden = events
}

// Events returns what a stream holds.
func (k *Kurrent) Events(stream string) []*recorded {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.events[stream][:len(k.events[stream])-k.hidden]
}

// Append implements the service.
func (k *Kurrent) Append(call streams.Streams_AppendServer) error {
	first, err := call.Recv()
	if err != nil {
		return err
	}
	options, size := first.GetOptions(), 0
	var at uint64
	if options.GetAny() != nil || options.GetStreamExists() != nil {
		return status.Error(codes.Unimplemented, "an append must expect an exact revision")
	} else if options.GetNoStream() == nil {
		at = options.GetRevision() + 1
	}
	var proposed []*recorded
	for {
		next, err := call.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		m := next.GetProposedMessage()
		if size += proto.Size(m); size > kurrentAppendBytes {
			call.SetTrailer(metadata.Pairs("exception", "maximum-append-size-exceeded"))
			return status.Error(codes.InvalidArgument, "maximum append size exceeded")
		}
		system := maps.Clone(m.GetMetadata())
		system["created"] = strconv.FormatInt(time.Now().UnixNano()/100, 10)
		proposed = append(proposed, &recorded{
			Id: m.GetId(), StreamIdentifier: options.GetStreamIdentifier(), StreamRevision: at + uint64(len(proposed)),
			Metadata: system, CustomMetadata: m.GetCustomMetadata(), Data: m.GetData(),
		})
	}
	answer, err := k.store(string(options.GetStreamIdentifier().GetStreamName()), int(at), proposed)
	if err != nil {
		return err
	}
	return call.SendAndClose(answer)
}

func (k *Kurrent) store(stream string, at int, proposed []*recorded) (*streams.AppendResp, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	held, end, fault := k.events[stream], at+len(proposed), k.fault
	switch k.fault = NoFault; {
	case fault == Dropped:
	case at == len(held):
		k.events[stream] = append(held, proposed...)
	case end > len(held) || !slices.EqualFunc(held[at:end], proposed, func(a, b *recorded) bool { return proto.Equal(a.GetId(), b.GetId()) }):
		return &streams.AppendResp{Result: &streams.AppendResp_WrongExpectedVersion_{WrongExpectedVersion: &streams.AppendResp_WrongExpectedVersion{}}}, nil
	}
	if fault != NoFault {
		return nil, status.Error(codes.Aborted, "operation timed out")
	}
	return &streams.AppendResp{Result: &streams.AppendResp_Success_{Success: &streams.AppendResp_Success{
		CurrentRevisionOption: &streams.AppendResp_Success_CurrentRevision{CurrentRevision: uint64(end - 1)},
		PositionOption:        &streams.AppendResp_Success_NoPosition{NoPosition: &shared.Empty{}},
	}}}, nil
}

// Read implements the service, for a part of one stream.
func (k *Kurrent) Read(request *streams.ReadReq, call streams.Streams_ReadServer) error {
	options := request.GetOptions()
	stream := options.GetStream()
	held := k.Events(string(stream.GetStreamIdentifier().GetStreamName()))
	if len(held) == 0 {
		return call.Send(&streams.ReadResp{Content: &streams.ReadResp_StreamNotFound_{
			StreamNotFound: &streams.ReadResp_StreamNotFound{StreamIdentifier: stream.GetStreamIdentifier()},
		}})
	}
	at, step := int(stream.GetRevision()), 1
	if stream.GetEnd() != nil {
		at = len(held)
	}
	if options.GetReadDirection() == streams.ReadReq_Options_Backwards {
		at, step = min(at, len(held)-1), -1
	}
	for left := options.GetCount(); left > 0 && at >= 0 && at < len(held); left, at = left-1, at+step {
		event := &streams.ReadResp_ReadEvent{Event: held[at], Position: &streams.ReadResp_ReadEvent_NoPosition{NoPosition: &shared.Empty{}}}
		if err := call.Send(&streams.ReadResp{Content: &streams.ReadResp_Event{Event: event}}); err != nil {
			return err
		}
	}
	return nil
}
