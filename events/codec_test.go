package events

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/stretchr/testify/require"
)

var freeze = flag.Bool("freeze", false, "write a fixture for each event version that has none")

// A fixture is never edited: it stands for the logs that hold that version.
func TestEveryVersionOfEveryEventStillReads(t *testing.T) {
	for name, k := range kindsByName {
		for version := 1; version <= k.version(); version++ {
			path := fmt.Sprintf("testdata/%s.v%d.json", name, version)
			frozen, err := os.ReadFile(path)
			if errors.Is(err, fs.ErrNotExist) && *freeze && version == k.version() {
				frozen = encode(t, sample(k))
				err = os.WriteFile(path, frozen, 0o644)
			}
			require.NoError(t, err, "a new event or version needs: go test ./events -freeze")
			e, err := Decode(frozen)
			require.NoError(t, err, path)
			if version == k.version() {
				require.JSONEq(t, string(frozen), string(encode(t, e)), path)
			}
		}
	}
}

func TestNoEventIsForgotten(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		frozen, err := os.ReadFile(path)
		require.NoError(t, err)
		_, err = Decode(frozen)
		require.NoError(t, err, path)
	}
}

func TestAnUnknownEventStopsTheReader(t *testing.T) {
	for _, line := range []string{
		`{"position":9,"type":"comet.sighted","version":1,"data":{}}`,
		`{"position":9,"type":"site.founded","version":99,"data":{}}`,
	} {
		_, err := Decode([]byte(line))
		require.ErrorContains(t, err, "upgrade Storyhall")
	}
}

func TestUpcastersRunInOrder(t *testing.T) {
	type renamed struct{ Third string }
	rename := func(from, to string) upcaster {
		return func(data map[string]json.RawMessage) error { data[to] = data[from]; return nil }
	}
	k := define[renamed]("test.renamed", rename("First", "Second"), rename("Second", "Third"))
	defer func() { delete(kindsByName, k.name); delete(kindsByType, k.goType) }()

	for version, field := range []string{"First", "Second", "Third"} {
		e, err := Decode(fmt.Appendf(nil, `{"type":"test.renamed","version":%d,"data":{%q:"kept"}}`, version+1, field))
		require.NoError(t, err)
		require.Equal(t, renamed{"kept"}, e.Data)
	}
}

func encode(t *testing.T, e *Event) []byte {
	var line bytes.Buffer
	require.NoError(t, NewEncoder(&line).Encode(e))
	return line.Bytes()
}

var sampleTime = time.Date(2027, 1, 1, 8, 0, 0, 0, time.UTC)

func sample(k *kind) *Event {
	data := reflect.New(k.goType).Elem()
	fill(data)
	return &Event{2, k.name, k.version(), sampleTime, "subject", "actor", 1, 1, data.Interface(), k.number}
}

// fill leaves no field of v at its zero value.
func fill(v reflect.Value) {
	switch t := v.Type(); {
	case t == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(sampleTime))
	case t == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(`{"n":1}`))
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(1.5)
	case t.Kind() == reflect.String:
		v.SetString("text")
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		fill(v.Elem())
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 1, 1))
		fill(v.Index(0))
	case t.Kind() == reflect.Map:
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		fill(key)
		fill(value)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, value)
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			fill(v.Field(i))
		}
	}
}
