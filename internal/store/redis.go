package store

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/goccy/go-json"
	"github.com/redis/go-redis/v9"

	"storyhall/events/log"
	"storyhall/internal/problem"
)

const (
	redisPrefix = "storyhall:views:"
	// These two fields lie among a space's documents, so that one command reads a document and how current it is.
	positionField   = "\x00position"
	checkpointField = "\x00checkpoint"
)

//go:embed redis_apply.lua
var applySource string

var applyScript = redis.NewScript(applySource)

// Redis is the store that nodes share. A space is three keys: a hash of its documents, one sorted set of all its
// sets' members, and a stream of its last changes.
type Redis struct {
	Client *redis.Client
	bounds func() (least, most uint64)
}

func docsKey(space string) string    { return redisPrefix + space + ":docs" }
func setsKey(space string) string    { return redisPrefix + space + ":sets" }
func journalKey(space string) string { return redisPrefix + space + ":journal" }

// Within implements Shared.
func (r Redis) Within(bounds func() (least, most uint64)) Store { return Redis{r.Client, bounds} }

// guard returns what judges the position that comes back with a read.
func (r Redis) guard() func(position any) error {
	if r.bounds == nil {
		return func(any) error { return nil }
	}
	least, most := r.bounds()
	return func(position any) error {
		if at := number(position); at < least || at > most {
			return ErrMoved
		}
		return nil
	}
}

// Get implements Store.
func (r Redis) Get(ctx context.Context, space, key string) ([]byte, error) {
	check := r.guard()
	fields, err := r.Client.HMGet(ctx, docsKey(space), positionField, key).Result()
	if err != nil {
		return nil, unavailable(err)
	}
	doc, found := fields[1].(string)
	if err := check(fields[0]); err != nil || !found {
		return nil, err
	}
	return []byte(doc), nil
}

// Members implements Store.
func (r Redis) Members(ctx context.Context, space, set string, part Range) ([]string, error) {
	if part.Limit <= 0 {
		return nil, nil
	}
	by := &redis.ZRangeBy{Min: "[" + set + "\x00", Max: "(" + set + "\x01", Count: int64(part.Limit)}
	if past := "(" + set + "\x00" + part.After; part.After != "" && part.Descending {
		by.Max = past
	} else if part.After != "" {
		by.Min = past
	}
	check, together := r.guard(), r.Client.TxPipeline()
	read := together.ZRangeByLex
	if part.Descending {
		read = together.ZRevRangeByLex
	}
	position, found := together.HMGet(ctx, docsKey(space), positionField), read(ctx, setsKey(space), by)
	if _, err := together.Exec(ctx); err != nil {
		return nil, unavailable(err)
	}
	members := found.Val()
	for i, member := range members {
		members[i] = member[len(set)+1:]
	}
	return members, check(position.Val()[0])
}

// Checkpoint implements Store.
func (r Redis) Checkpoint(ctx context.Context, space string) (at log.Checkpoint, err error) {
	data, err := Redis{Client: r.Client}.Get(ctx, space, checkpointField)
	if data != nil {
		err = json.Unmarshal(data, &at)
	}
	return at, err
}

// Apply implements Store.
func (r Redis) Apply(ctx context.Context, space string, from, to log.Checkpoint, changes []Change) error {
	var expected []byte
	checkpoint, err := json.Marshal(to)
	if err == nil {
		expected, err = json.Marshal(from)
	}
	if err != nil {
		return err
	}
	put := []any{positionField, to.Position, checkpointField, checkpoint}
	var deleted, added, removed []any
	prints := make([]byte, 0, 4*len(changes))
	for _, c := range changes {
		prints = binary.BigEndian.AppendUint32(prints, Print(c.Key))
		switch {
		case c.Member == "" && c.Delete:
			deleted = append(deleted, c.Key)
		case c.Member == "":
			put = append(put, c.Key, c.Value)
		case c.Delete:
			removed = append(removed, c.Key+"\x00"+c.Member)
		default:
			added = append(added, "0", c.Key+"\x00"+c.Member)
		}
	}
	args := []any{expected, from.Position, checkpoint, to.Position, prints}
	for _, list := range [][]any{put, deleted, added, removed} {
		args = append(append(args, len(list)), list...)
	}
	applied, err := applyScript.Run(ctx, r.Client, []string{docsKey(space), setsKey(space), journalKey(space)}, args...).Bool()
	if err == nil && !applied {
		return ErrMoved
	}
	return unavailable(err)
}

// Since implements Shared.
func (r Redis) Since(ctx context.Context, space string, position uint64, wait time.Duration) (p Progress, _ error) {
	if wait == 0 {
		wait = -1 // to Redis, zero is for ever
	}
	journals, err := r.Client.XRead(ctx, &redis.XReadArgs{Streams: []string{journalKey(space), fmt.Sprint(position)}, Block: wait}).Result()
	if errors.Is(err, redis.Nil) {
		return p, nil
	} else if err != nil {
		return p, unavailable(err)
	}
	entries := journals[0].Messages
	if number(entries[0].Values["from"]) > position {
		return p, ErrMoved
	}
	for _, entry := range entries {
		for prints := []byte(entry.Values["prints"].(string)); len(prints) > 0; prints = prints[4:] {
			p.Prints = append(p.Prints, binary.BigEndian.Uint32(prints))
		}
	}
	err = json.Unmarshal([]byte(entries[len(entries)-1].Values["to"].(string)), &p.To)
	return p, err
}

// Drop implements Store.
func (r Redis) Drop(ctx context.Context, space string) error {
	return unavailable(r.Client.Unlink(ctx, docsKey(space), setsKey(space), journalKey(space)).Err())
}

// Clear deletes every space. No node may be running.
func (r Redis) Clear(ctx context.Context) error {
	for cursor, first := uint64(0), true; first || cursor != 0; first = false {
		keys, next, err := r.Client.Scan(ctx, cursor, redisPrefix+"*", 1000).Result()
		if cursor = next; err == nil && len(keys) > 0 {
			err = r.Client.Unlink(ctx, keys...).Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// number reads a position. One that is missing is the start.
func number(field any) uint64 {
	text, _ := field.(string)
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

// unavailable has whoever waits for a failed call hear "try again".
func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Redis: %w (%w)", err, problem.ErrUnavailable)
}
