package audio

import (
	"encoding/binary"
	"io"
	"time"
)

func probeWAV(file *io.SectionReader) (Info, error) {
	var header [12]byte
	if _, err := file.ReadAt(header[:], 0); err != nil || string(header[:4]) != "RIFF" || string(header[8:]) != "WAVE" {
		return Info{}, ErrUnreadable
	}
	var byteRate int64
	for at := int64(len(header)); ; {
		var chunk [20]byte
		if n, _ := file.ReadAt(chunk[:], at); n < 8 {
			return Info{}, ErrUnreadable
		}
		size := int64(binary.LittleEndian.Uint32(chunk[4:]))
		switch name := string(chunk[:4]); {
		case name == "fmt ":
			byteRate = int64(binary.LittleEndian.Uint32(chunk[16:]))
		case name == "data" && byteRate > 0:
			return Info{Extension: ".wav", Duration: time.Duration(min(size, file.Size()-at-8) * int64(time.Second) / byteRate)}, nil
		}
		at += 8 + size + size%2
	}
}

// WAV returns a file of 16-bit mono samples.
func WAV(samples []int16, rate int) []byte {
	size := uint32(2 * len(samples))
	header := struct {
		Riff                 [4]byte
		Size                 uint32
		Wave                 [8]byte
		FormatSize           uint32
		Format, Channels     uint16
		Rate, ByteRate       uint32
		FrameBytes, BitDepth uint16
		Data                 [4]byte
		DataSize             uint32
	}{[4]byte([]byte("RIFF")), 36 + size, [8]byte([]byte("WAVEfmt ")), 16, 1, 1, uint32(rate), uint32(2 * rate), 2, 16, [4]byte([]byte("data")), size}
	// Append fails only for a type of no fixed size.
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	file, _ = binary.Append(file, binary.LittleEndian, samples)
	return file
}
