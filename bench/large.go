package main

import "log"

func init() {
	racesByName["fill"] = func(r *rig) {
		log.Print(r.filled(smallSize()), r.filled(largeSize()))
	}
}
