package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
)

// meilisearch is a Meilisearch with one index, of albums.
type meilisearch struct{ address string }

const meilisearchQuery = "POST /indexes/albums/search"

// meilisearch starts a server, and returns once it has indexed the documents. Without settings, it has its defaults.
func (r *rig) meilisearch(settings object, documents []object) meilisearch {
	m := meilisearch{freeAddress()}
	server := exec.Command(program("meilisearch"), "--no-analytics", "--http-addr", m.address, "--log-level", "ERROR")
	server.Dir, server.Stderr = r.folder("meilisearch"), io.Discard
	r.start(server, m.address)

	var tasks []int
	if settings != nil {
		tasks = append(tasks, m.call("PATCH /indexes/albums/settings", settings).TaskUID)
	}
	for some := range slices.Chunk(documents, 50_000) {
		tasks = append(tasks, m.call("POST /indexes/albums/documents?primaryKey=id", some).TaskUID)
	}
	for _, task := range tasks {
		until("Meilisearch has indexed the albums", func() bool { return m.call(fmt.Sprint("GET /tasks/", task), nil).Status == "succeeded" })
	}
	return m
}

type meilisearchAnswer struct {
	TaskUID int
	Status  string
	Hits    []struct{ ID int }
}

func (m meilisearch) call(route string, body any) (answer meilisearchAnswer) {
	load{address: m.address, count: 1, connections: 1, request: cycle([][]byte{request(route, "", body)}), answered: func(_, status int, body []byte) {
		if check(json.Unmarshal(body, &answer)); status/100 != 2 || answer.Status == "failed" {
			panic(fmt.Sprintf("Meilisearch answered %s with %d: %s", route, status, body))
		}
	}}.run()
	return answer
}
