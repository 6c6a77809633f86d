package store

import (
	"fmt"

	"github.com/goccy/go-json"
)

// Docs is a table of documents of type T, by id.
type Docs[T any] struct {
	schema *Schema
	prefix string
	number int // among its schema's
}

// NewDocs declares a table.
func NewDocs[T any](schema *Schema, name string) Docs[T] {
	number := len(schema.names)
	return Docs[T]{schema, schema.claim(name), number}
}

// Find returns a document and whether it exists. Its slices and maps may be shared: only Edit changes them.
func (d Docs[T]) Find(r Reader, id string) (doc T, found bool) {
	source := r.Source(d.schema)
	if b, ok := source.(*Batch); ok {
		if e := d.load(b, id); e.value != nil {
			return *e.value.(*T), true
		}
	} else if value := d.read(source, id); value != nil {
		return *value, true
	}
	return doc, false
}

// Get returns a document, or T's zero value.
func (d Docs[T]) Get(r Reader, id string) T {
	doc, _ := d.Find(r, id)
	return doc
}

// Has reports whether a document exists.
func (d Docs[T]) Has(r Reader, id string) bool {
	_, found := d.Find(r, id)
	return found
}

// Edit returns a document to change in place, creating it if need be.
func (d Docs[T]) Edit(w Writer, id string) *T {
	b := w.batch().of(d.schema)
	e := d.load(b, id)
	if e.value == nil {
		e.value = new(T)
	}
	b.touch(e)
	return e.value.(*T)
}

// Put replaces a document without reading it.
func (d Docs[T]) Put(w Writer, id string, doc T) {
	w.batch().of(d.schema).replace(d.number, docKey{d.prefix, id}, &doc)
}

// Delete removes a document.
func (d Docs[T]) Delete(w Writer, id string) {
	w.batch().of(d.schema).replace(d.number, docKey{d.prefix, id}, nil)
}

func (d Docs[T]) load(b *Batch, id string) *entry {
	key := docKey{d.prefix, id}
	e := b.cached(d.number, key)
	if e == nil {
		e = &entry{key: key}
		if value := d.read(b, id); value != nil {
			e.value, e.known = value, true
		}
		b.keep(d.number, e)
	}
	return e
}

func (d Docs[T]) read(source Source, id string) *T {
	data := source.Doc(d.prefix + id)
	if data == nil {
		return nil
	}
	doc := new(T)
	if err := json.Unmarshal(data, doc); err != nil {
		source.Fail(fmt.Errorf("decode %s%s: %w", d.prefix, id, err))
		return nil
	}
	return doc
}
