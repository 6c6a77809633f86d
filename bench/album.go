package main

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/redis/go-redis/v9"
)

// albumPages returns a round of requests for the albums' pages, each as one of the users.
func albumPages(albums []string, users []user, count int) load {
	requests := make([][]byte, len(albums))
	for i, id := range albums {
		requests[i] = request("GET /api/v1/albums/"+id, users[i%len(users)].Token, nil)
	}
	return load{count: count, request: cycle(requests)}
}

// at returns what runs a load against a baseline.
func (l load) at(address string) func(round int) result {
	l.address = address
	return func(int) result { return l.run() }
}

func init() {
	races["album"] = func(r *rig) {
		s := r.product()
		users, albums := s.signUp(20, 1), s.publish(1000, paidAlbum)
		page := albumPages(albums, users, scaled(150_000))
		ours := func(round int) result { return s.timed("album", round, page) }
		answers := calls[json.RawMessage](s, len(albums), func(i int) (string, user, any) { return "GET /albums/" + albums[i], s.admin, nil })
		r.compare("Album page (API)", "an empty handler with the same bytes", 0.7, ours, page.at(r.baseline("empty", string(answers[500]))))

		socket, fewer := r.redis(), page
		cacheAlbums(dialRedis(socket), users, answers)
		fewer.count /= 3
		r.compare("Album page (API)", "a Bloom check and four parts from Redis", 2, ours, fewer.at(r.baseline("album", socket)))
	}

	baselines["empty"] = func(args []string) http.Handler {
		body := []byte(args[0])
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(body)
		})
	}

	// The usual design at its best: the session and the filter in one round trip, the parts in a second, and none decoded.
	baselines["album"] = func(args []string) http.Handler {
		client := dialRedis(args[0])
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ctx, id := r.Context(), strings.TrimPrefix(r.URL.Path, "/api/v1/albums/")
			checks := client.Pipeline()
			checks.Get(ctx, sessionKey(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")))
			var gets []any
			for _, bit := range bloomBits(id) {
				gets = append(gets, "u1", bit)
			}
			bits := checks.BitFieldRO(ctx, "bloom", gets...)
			_, err := checks.Exec(ctx)
			for _, set := range bits.Val() {
				if set == 0 {
					err = errors.New("no such album")
				}
			}
			var parts []any
			if err == nil {
				parts, err = client.MGet(ctx, "album:"+id, "categories:"+id, "creator:"+id, "statistics:"+id).Result()
			}
			if err != nil {
				http.Error(w, err.Error(), http.StatusNotFound)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"album":%s,"categories":%s,"creator":%s,"statistics":%s}`, parts...)
		})
	}
}

func sessionKey(token string) string {
	hash := sha256.Sum256([]byte(token))
	return "session:" + hex.EncodeToString(hash[:])
}

func bloomBits(id string) (bits [5]int64) {
	hash := sha256.Sum256([]byte(id))
	for i := range bits {
		bits[i] = int64(binary.BigEndian.Uint32(hash[4*i:]) % (1 << 21))
	}
	return bits
}

// cacheAlbums puts the product's answers in Redis, each in its four parts.
func cacheAlbums(client *redis.Client, users []user, answers []json.RawMessage) {
	defer client.Close()
	ctx, writes := context.Background(), client.Pipeline()
	for _, u := range users {
		writes.Set(ctx, sessionKey(u.Token), u.ID, 0)
	}
	for _, answer := range answers {
		var fields map[string]json.RawMessage
		check(json.Unmarshal(answer, &fields))
		id := strings.Trim(string(fields["id"]), `"`)
		for _, part := range []string{"categories", "creator", "statistics"} {
			writes.Set(ctx, part+":"+id, string(fields[part]), 0)
			delete(fields, part)
		}
		writes.Set(ctx, "album:"+id, must(json.Marshal(fields)), 0)
		for _, bit := range bloomBits(id) {
			writes.SetBit(ctx, "bloom", bit, 1)
		}
	}
	must(writes.Exec(ctx))
}
