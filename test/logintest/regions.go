package logintest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Addresses for tests to name in a header, by where the database of Regions puts them.
const (
	InZhejiang = "192.0.2.1"
	InSichuan  = "198.51.100.1"
	InChina    = "200.0.0.1"
	InBritain  = "203.0.113.1"
)

// Regions writes a database in MaxMind's format that goes by an address's first byte, and returns its path.
func Regions(t testing.TB) string {
	const nodes, separator = 255, 16 // a full tree, eight levels deep
	text := func(s string) []byte { return append([]byte{0x40 | byte(len(s))}, s...) }
	object := func(pairs ...[]byte) []byte {
		return append([]byte{0xe0 | byte(len(pairs)/2)}, slices.Concat(pairs...)...)
	}
	small := func(n byte) []byte { return []byte{0xa1, n} }

	var data, tree []byte
	records := map[int]int{}
	for first, region := range map[int]string{192: "CN-ZJ", 198: "CN-SC", 200: "CN", 203: "GB-ENG"} {
		country, province, hasProvince := strings.Cut(region, "-")
		fields := [][]byte{text("country"), object(text("iso_code"), text(country))}
		if hasProvince {
			fields = append(fields, text("subdivisions"), append([]byte{0x01, 0x04}, object(text("iso_code"), text(province))...))
		}
		records[first], data = separator+len(data), append(data, object(fields...)...)
	}
	for child := 1; child <= 2*nodes; child++ {
		next := child
		if child >= nodes {
			next = nodes + records[child-nodes]
		}
		tree = append(tree, 0, byte(next>>8), byte(next))
	}
	metadata := object(text("node_count"), small(nodes), text("record_size"), small(24), text("ip_version"), small(4),
		text("binary_format_major_version"), small(2), text("database_type"), text("Test-City"))

	path := filepath.Join(t.TempDir(), "regions.mmdb")
	require.NoError(t, os.WriteFile(path, slices.Concat(tree, make([]byte, separator), data, []byte("\xab\xcd\xefMaxMind.com"), metadata), 0o600))
	return path
}
