// Package settings is what the operator has chosen for the site.
package settings

import (
	"cmp"
	"sync"
	"time"
	_ "time/tzdata" // the binary needs nothing from its host

	"storyhall/events"
)

// Settings are the site's settings.
type Settings events.SiteConfigured

var defaults = Settings{Name: "Storyhall", Currency: "CNY", TimeZone: "Asia/Shanghai"}

// OrDefaults returns the settings, or the defaults if none were ever made.
func (s Settings) OrDefaults() Settings { return cmp.Or(s, defaults) }

// Zone returns the site's time zone.
func (s Settings) Zone() *time.Location {
	zone, err := LoadZone(s.TimeZone)
	if err != nil {
		return time.UTC // no such name is ever accepted
	}
	return zone
}

// Day returns the site's calendar day at an instant, such as 2027-01-31.
func (s Settings) Day(t time.Time) string {
	var text [len(time.RFC3339)]byte // the one layout that is not parsed again at each call
	return string(t.In(s.Zone()).AppendFormat(text[:0], time.RFC3339)[:len(time.DateOnly)])
}

var zones sync.Map

// LoadZone is time.LoadLocation, which reads each zone only once.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}
