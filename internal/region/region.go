// Package region finds where an address is, in a MaxMind database that the operator supplies.
package region

import (
	"net/netip"
	"os"

	"github.com/oschwald/maxminddb-golang/v2"

	"storyhall/internal/access"
	"storyhall/internal/hot"
)

// Database is a Country or City database.
type Database struct {
	reader  *maxminddb.Reader
	decoded hot.Cache[uintptr, access.Region] // by the record's offset
}

// Open reads a database whole, so that the file can be replaced while the site runs.
func Open(path string) (*Database, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := maxminddb.OpenBytes(data)
	return &Database{reader, hot.New[uintptr, access.Region](hot.Bounds{Most: 20_000})}, err
}

type place struct {
	Code string `maxminddb:"iso_code"`
}

// Locate returns as much of an address's region as the database knows.
func (d *Database) Locate(address netip.Addr) access.Region {
	found := d.reader.Lookup(address)
	if !found.Found() {
		return access.Region{}
	}
	region, known := d.decoded.GetIfPresent(found.Offset())
	if known {
		return region
	}
	var record struct {
		Country      place   `maxminddb:"country"`
		Subdivisions []place `maxminddb:"subdivisions"`
	}
	if found.Decode(&record) == nil {
		if region.Country = record.Country.Code; len(record.Subdivisions) > 0 && record.Subdivisions[0].Code != "" {
			region.Province = region.Country + "-" + record.Subdivisions[0].Code
		}
	}
	d.decoded.Set(found.Offset(), region)
	return region
}
