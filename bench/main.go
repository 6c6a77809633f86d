// Command bench races Storyhall, over HTTP, authenticated and durable, against baselines in the same run.
//
//	go run . [-rounds N] [-scale F] [-profile DIR] [RACE…]
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
)

var (
	rounds   = flag.Int("rounds", 5, "how many times each side runs; the medians are compared")
	scale    = flag.Float64("scale", 1, "shrinks or grows the work of each round")
	baseline = flag.String("baseline", "", "serve this baseline; the races start it as a process of its own")
)

// races holds each race by name. A race stops at its first error, with must.
var races = map[string]func(*rig){}

// racesByName holds those that run only when they are named, as they take long or need samples.
var racesByName = map[string]func(*rig){}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *baseline != "" {
		serveBaseline(*baseline, flag.Args())
		return
	}
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(races))
	}
	maps.Copy(races, racesByName)
	var table table
	defer func() { fmt.Print(table) }() // a race that fails loses no earlier figure
	binary := buildProduct()
	defer os.Remove(binary)
	if *sitesDir == "" {
		*sitesDir = must(os.MkdirTemp("", "storyhall-sites-"))
		defer os.RemoveAll(*sitesDir)
	}
	for _, name := range names {
		race := races[name]
		if race == nil {
			log.Printf("No race is named %s. There are: %v", name, slices.Sorted(maps.Keys(races)))
			return
		}
		log.Printf("Race: %s", name)
		func() {
			r := newRig(binary, &table)
			defer r.close()
			race(r)
		}()
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// scaled returns an amount of work, as -scale has it.
func scaled(n int) int { return max(1, int(float64(n)**scale)) }
