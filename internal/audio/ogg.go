package audio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"math/bits"
	"time"
)

const (
	oggHeaderBytes = 27
	oggFirstPage   = 0x02
	oggLastPage    = 0x04
	oggFullSegment = 255        // any shorter one ends a packet
	maxPageSamples = 255 * 5760 // as many of the longest packets as a page can end
)

// ogg is Vorbis or Opus in Ogg pages. One stream may follow another, as when files were joined.
type ogg struct {
	*source
	start int64
	first oggStream
}

type oggPage struct {
	at, flags, serial int64
	granule           int64 // the samples up to the last packet that ends here; -1 if none does
	segments, body    fields
}

type oggStream struct {
	serial, rate int64
	opus         bool
	skip         int64 // the granule at which the sound starts
	reached      int64 // the latest granule
}

func openOgg(from *source, start int64, t *tags) (format, error) {
	o := ogg{source: from, start: start}
	var packet fields
	for page := range o.pages() {
		if page.flags&oggFirstPage != 0 {
			if o.first.rate > 0 || !o.first.begin(page) {
				return nil, ErrUnreadable.Withf("That Ogg file holds something other than one stream of Vorbis or Opus.")
			}
			continue
		}
		for _, length := range page.segments {
			if segment := page.body.take(int64(length)); len(packet) < maxTagBytes {
				packet = append(packet, segment...)
			}
			if length < oggFullSegment {
				t.readComments(bytes.TrimPrefix(bytes.TrimPrefix(packet, []byte("OpusTags")), []byte("\x03vorbis")))
				return o, nil
			}
		}
	}
	return nil, ErrUnreadable
}

// pages yields the whole pages. Their bytes last until the next.
func (o ogg) pages() iter.Seq[oggPage] {
	return func(yield func(oggPage) bool) {
		for at := o.start; at < o.size; {
			h := fields(o.peek(at, oggHeaderBytes+255))
			if len(h) < oggHeaderBytes || string(h.take(5)) != "OggS\x00" {
				at = o.find('O', at+1)
				continue
			}
			page := oggPage{at: at, flags: h.big(1), granule: h.little(8), serial: h.little(4)}
			h.take(8) // its number and checksum
			segments := h.take(h.big(1))
			count, length := len(segments), oggHeaderBytes+len(segments)+sum(segments)
			whole := o.peek(at, length)
			if len(whole) < length {
				return
			}
			page.segments, page.body = whole[oggHeaderBytes:][:count], whole[oggHeaderBytes+count:]
			if at += int64(length); !yield(page) {
				return
			}
		}
	}
}

func sum(segments []byte) (total int) {
	for _, length := range segments {
		total += int(length)
	}
	return total
}

// begin reads the first page of a stream.
func (s *oggStream) begin(page oggPage) bool {
	*s = oggStream{serial: page.serial}
	switch h := page.body; {
	case bytes.HasPrefix(h, []byte("OpusHead")):
		h.take(10)
		s.opus, s.rate, s.skip = true, 48000, h.little(2)
	case bytes.HasPrefix(h, []byte("\x01vorbis")):
		h.take(12)
		s.rate = h.little(4)
	}
	return s.rate > 0
}

// advance takes in a page, and returns the granule at which its sound starts.
func (s *oggStream) advance(page oggPage) (from int64) {
	if s.reached == 0 && page.granule > maxPageSamples { // a recording that joined a broadcast
		s.skip, s.reached = page.granule, page.granule
	}
	from, s.reached = s.reached, max(s.reached, page.granule)
	return from
}

func (s *oggStream) duration() time.Duration { return span(s.reached-s.skip, s.rate) }

func (o ogg) extension() string {
	if o.first.opus {
		return ".opus"
	}
	return ".ogg"
}

func (o ogg) measure() (total time.Duration) {
	var s oggStream
	for page := range o.pages() {
		if page.flags&oggFirstPage != 0 {
			total = min(total+s.duration(), 2*maxDuration)
			s.begin(page)
		} else if page.serial == s.serial {
			s.advance(page)
		}
	}
	return total + s.duration()
}

func (o ogg) clip(to *bufio.Writer, length time.Duration) time.Duration {
	// The last page so far that ends a packet, and how many of its packets fit.
	var last oggPage
	var packets int
	s := o.first
	for page := range o.pages() {
		if page.serial != s.serial || page.flags&oggFirstPage != 0 && page.at > o.start {
			break
		}
		from, limit := s.advance(page), s.skip+units(length, s.rate)
		ending := len(page.segments) - bytes.Count(page.segments, []byte{oggFullSegment})
		fit := ending
		if s.reached > limit && ending > 0 { // Packets in one page are taken to be equally long, as those of Opus are.
			each := (s.reached-from-1)/int64(ending) + 1
			fit = int((limit - from) / each)
			page.granule = from + int64(fit)*each
		}
		if fit > 0 && page.granule > 0 {
			last, packets = page, fit
		}
		if s.reached > limit {
			break
		}
	}
	if packets == 0 {
		return 0
	}
	o.copy(to, o.start, last.at-o.start)
	to.Write(o.closingPage(last, packets))
	return span(last.granule-s.skip, s.rate)
}

// closingPage makes a page the last of its stream, with only its first packets.
func (o ogg) closingPage(page oggPage, packets int) []byte {
	head := o.read(page.at, int64(oggHeaderBytes+len(page.segments)))
	if len(head) < oggHeaderBytes {
		return nil
	}
	end := oggHeaderBytes
	for ; packets > 0 && end < len(head); end++ {
		if head[end] < oggFullSegment {
			packets--
		}
	}
	body := o.peek(page.at+int64(len(head)), sum(head[oggHeaderBytes:end]))
	head[5], head[26] = head[5]|oggLastPage, byte(end-oggHeaderBytes)
	binary.LittleEndian.PutUint64(head[6:], uint64(page.granule))
	return sealPage(append(head[:end], body...))
}

// sealPage fills in a page's checksum, which is the usual CRC-32 with every bit order reversed, and nothing inverted.
func sealPage(page []byte) []byte {
	clear(page[22:26])
	reversed := make([]byte, len(page))
	for i, b := range page {
		reversed[i] = bits.Reverse8(b)
	}
	binary.LittleEndian.PutUint32(page[22:], bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, reversed)))
	return page
}
