package search

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meilisearch/meilisearch-go"

	"storyhall/internal/ids"
)

const (
	meilisearchPatience = 3 * time.Second // for all but a write
	taskPoll            = 20 * time.Millisecond
	abandonedAfter      = 24 * time.Hour // a rebuild that has written nothing for so long
	// checkpointID is the document that names the copy, and has its checkpoint in a field of that name. So it changes
	// in the same task as the documents, and a batch that was meant for an earlier copy does not move it.
	checkpointID = "_checkpoint"
)

// Meilisearch is the index on a Meilisearch server, which several nodes may share. The server's own tokeniser and
// ranking are left out: it filters by our terms, and sorts.
type Meilisearch struct {
	client meilisearch.ServiceManager
	uid    string
}

// NewMeilisearch returns the index of that name on a server. It does not call the server yet.
func NewMeilisearch(url, key, uid string) *Meilisearch {
	return &Meilisearch{meilisearch.New(url, meilisearch.WithAPIKey(key), meilisearch.DisableRetries()), uid}
}

// Close lets go of the connections.
func (m *Meilisearch) Close() { m.client.Close() }

// Open implements Index.
func (m *Meilisearch) Open(ctx context.Context) (Copy, error) {
	ctx, cancel := context.WithTimeout(ctx, meilisearchPatience)
	defer cancel()
	var fields map[string]string
	err := m.client.Index(m.uid).GetDocument(ctx, checkpointID, nil, &fields)
	if refusal, ok := errors.AsType[*meilisearch.Error](err); ok && refusal.StatusCode == http.StatusNotFound {
		err = nil
	}
	return Copy{Checkpoint: fields[fields["copy"]], Apply: m.writer(m.uid, fields["copy"])}, terse(err)
}

// Rebuild implements Index.
func (m *Meilisearch) Rebuild(ctx context.Context, fill func(Copy) error) error {
	if err := m.sweep(ctx); err != nil {
		return err
	}
	name := ids.New(time.Now())
	uid := m.uid + "_" + name
	defer func() { // by then it is the old copy, or a failed one; a later sweep is the second try
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), meilisearchPatience)
		defer cancel()
		_, _ = m.client.DeleteIndex(ctx, uid)
	}()
	numbers, done := make([]string, Columns), m.awaiter(ctx)
	for i := range numbers {
		numbers[i] = columnName(i)
	}
	if err := done(m.client.Index(uid).UpdateSettings(ctx, &meilisearch.Settings{
		SearchableAttributes: []string{"copy"}, // none would mean all
		FilterableAttributes: append([]string{"id", "live", "terms", "labels"}, numbers...),
		SortableAttributes:   append([]string{"id"}, numbers...),
		RankingRules:         []string{"sort"},
		Pagination:           &meilisearch.Pagination{MaxTotalHits: 1 << 30},
		Faceting:             &meilisearch.Faceting{MaxValuesPerFacet: 100_000},
	})); err != nil {
		return err
	}
	if err := m.update(ctx, uid, []map[string]any{{"id": checkpointID, "copy": name}}); err != nil {
		return err
	}
	if err := fill(Copy{Apply: m.writer(uid, name)}); err != nil {
		return err
	}
	// A swap needs both indexes. This task fails if the other is there already, and the swap says if it is not.
	if _, err := m.client.CreateIndex(ctx, &meilisearch.IndexConfig{Uid: m.uid, PrimaryKey: "id"}); err != nil {
		return terse(err)
	}
	return done(m.client.SwapIndexes(ctx, []*meilisearch.SwapIndexesParams{{Indexes: []string{m.uid, uid}}}))
}

// sweep deletes what rebuilds that crashed have left.
func (m *Meilisearch) sweep(ctx context.Context) error {
	all, err := m.client.ListIndexes(ctx, &meilisearch.IndexesQuery{Limit: 1000})
	for i := 0; err == nil && i < len(all.Results); i++ {
		if index := all.Results[i]; strings.HasPrefix(index.UID, m.uid+"_") && time.Since(index.UpdatedAt) > abandonedAfter {
			_, err = m.client.DeleteIndex(ctx, index.UID)
		}
	}
	return terse(err)
}

// writer applies each batch as one task. So it empties a document, as deleting it would take a second one.
func (m *Meilisearch) writer(uid, name string) func(context.Context, Batch) error {
	return func(ctx context.Context, b Batch) error {
		documents, put := []map[string]any{{"id": checkpointID, name: b.Checkpoint}}, make([]*Document, len(b.Put))
		for i := range b.Put {
			put[i] = &b.Put[i]
		}
		for i, terms := range analyseAll(put) {
			slices.Sort(terms)
			spelled := make([]string, 0, len(terms))
			for _, t := range slices.Compact(terms) {
				spelled = append(spelled, t.String())
			}
			d := put[i]
			documents = append(documents, withNumbers(map[string]any{"id": d.ID, "live": 1, "terms": spelled, "labels": d.Labels, "card": d.Card}, d.Numbers[:]))
		}
		for _, id := range b.Delete {
			documents = append(documents, map[string]any{"id": id, "live": nil, "terms": nil, "labels": nil, "card": nil})
		}
		for id, numbers := range b.Renumber {
			documents = append(documents, withNumbers(map[string]any{"id": id}, numbers))
		}
		return m.update(ctx, uid, documents)
	}
}

func withNumbers(document map[string]any, numbers []float64) map[string]any {
	for i, n := range numbers {
		document[columnName(i)] = n
	}
	return document
}

func columnName(column int) string { return "n" + strconv.Itoa(column) }

func (t term) String() string { return "t" + strconv.FormatUint(uint64(t), 36) }

func (m *Meilisearch) update(ctx context.Context, uid string, documents []map[string]any) error {
	return m.awaiter(ctx)(m.client.Index(uid).UpdateDocuments(ctx, documents, &meilisearch.DocumentOptions{PrimaryKey: new("id")}))
}

// awaiter returns a function that waits for the task that a call began, and fails unless that succeeded.
func (m *Meilisearch) awaiter(ctx context.Context) func(*meilisearch.TaskInfo, error) error {
	return func(begun *meilisearch.TaskInfo, err error) error {
		if err != nil {
			return terse(err)
		}
		task, err := m.client.WaitForTask(ctx, begun.TaskUID, taskPoll)
		if err == nil && task.Status != meilisearch.TaskStatusSucceeded {
			return fmt.Errorf("Meilisearch: task %d %s: %s", begun.TaskUID, task.Status, task.Error.Code)
		}
		return terse(err)
	}
}

// terse drops the request and the answer from the client's error, as they hold what people wrote and searched for.
func terse(err error) error {
	refusal, ok := errors.AsType[*meilisearch.Error](err)
	switch {
	case !ok:
		return err
	case refusal.OriginError != nil:
		return fmt.Errorf("Meilisearch: %s: %w", refusal.Function, refusal.OriginError)
	}
	return fmt.Errorf("Meilisearch: %s answered %d %s", refusal.Function, refusal.StatusCode, refusal.APIError.Code)
}
