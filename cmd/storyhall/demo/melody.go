package demo

import (
	"math"
	"math/rand/v2"

	"storyhall/internal/audio"
)

const sampleRate = 16_000

// melody returns half a minute or so of a plucked tune that wanders over a pentatonic scale, as a WAV file.
func melody(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	scale := []int{0, 2, 4, 7, 9, 12, 14, 16, 19, 21}
	root, beat, beats := 196*math.Exp2(float64(random.IntN(5))/12), sampleRate*(30+random.IntN(15))/100, 64+8*random.IntN(4)
	pitch := func(degree int) float64 { return root * math.Exp2(float64(scale[degree])/12) }

	sound := make([]float64, beat*beats+2*sampleRate)
	for at, degree := 0, 2; at < beats; at++ {
		if at%8 == 0 {
			pluck(random, sound[at*beat:], pitch(random.IntN(4))/2)
		}
		if at%8 != 7 && random.IntN(5) > 0 {
			degree = min(max(degree+random.IntN(5)-2, 0), len(scale)-1)
			pluck(random, sound[at*beat:], pitch(degree))
		}
	}
	samples := make([]int16, len(sound))
	for i, level := range sound {
		samples[i] = int16(20_000 * math.Tanh(level/2))
	}
	return audio.WAV(samples, sampleRate)
}

// pluck adds two seconds of a string to the sound, by the Karplus-Strong method: noise that is smoothed as it loops.
func pluck(random *rand.Rand, sound []float64, hertz float64) {
	const length = 2 * sampleRate
	loop := make([]float64, int(sampleRate/hertz))
	for i := range loop {
		loop[i] = math.Sin(2*math.Pi*float64(i)/float64(len(loop)))/2 + random.Float64() - 0.5
	}
	for i := range length {
		at := i % len(loop)
		sound[i] += loop[at] * (1 - float64(i)/length)
		loop[at] = 0.497 * (loop[at] + loop[(at+1)%len(loop)])
	}
}
