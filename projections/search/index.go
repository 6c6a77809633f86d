// Package search finds documents by their words, with filters, sorts and counts. It knows nothing of what they are.
//
// Analysis turns a document into terms, and a query into tiers of conditions on terms. An Index only evaluates
// conditions and sorts by numbers, so the one in memory and the one in Meilisearch give the same answers.
package search

import "context"

// Columns is how many numbers a document may have.
const Columns = 6

// Document is something to find.
type Document struct {
	ID                    string // in lower case; of two that tie, the greater comes first
	Title, Creator, Intro string
	// Labels are what filters choose by and counts count, each as "group:value" in lower case.
	Labels []string
	// Numbers are what sorts and ranges go by.
	Numbers [Columns]float64
	// Card comes back with each hit, so that a list of results needs no other read.
	Card string
}

// Index holds the documents of one kind. Every one passes the suite in conformance_test.go.
type Index interface {
	// Find answers from the copy that serves.
	Find(ctx context.Context, r Request) (Found, error)
	// Open returns the copy that serves.
	Open(ctx context.Context) (Copy, error)
	// Rebuild has fill write a new copy, and then swaps that in.
	Rebuild(ctx context.Context, fill func(Copy) error) error
}

// Copy is one build of an index.
type Copy struct {
	// Checkpoint is that of the last batch, or empty if there has been none.
	Checkpoint string
	// Worn says that a rebuild would free much memory.
	Worn bool
	// Apply stores a batch, whole or not at all. Once a rebuild has replaced the copy, it moves no checkpoint.
	Apply func(context.Context, Batch) error
}

// Batch is changes to an index, at most one for each document.
type Batch struct {
	Put    []Document
	Delete []string
	// Renumber replaces the first numbers of documents, by id, and leaves all else as it is.
	Renumber   map[string][]float64
	Checkpoint string
}

// Request asks an index for its best documents.
type Request struct {
	// Text is what was typed. If it is blank, every document matches.
	Text string
	// Typing says that Text may be unfinished, and puts titles that start with it first.
	Typing bool
	// Filters are groups of labels. A document must have a label from each.
	Filters [][]string
	Ranges  []Range
	// Only, unless nil, holds the ids of all that may match, and Except of those that may not.
	Only, Except []string
	Sort         Sort
	Limit        int
	// Count asks how many matches have each label.
	Count bool
}

// Range keeps the documents whose number in a column is from Least to Most. Both are finite.
type Range struct {
	Column      int
	Least, Most float64
}

// Sort orders documents by a column, the greatest first.
type Sort struct {
	Column    int
	Ascending bool
	// Relevance puts better matches first, and leaves the column to order those that match equally well.
	Relevance bool
}

// Found is an index's answer.
type Found struct {
	Total  int
	Hits   []Hit
	Counts map[string]int
}

// Hit is a document that was found.
type Hit struct {
	ID, Card string
	Numbers  [Columns]float64
	Tier     int // lower for a better match
	Promoted bool
}
