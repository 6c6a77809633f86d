package demo

import (
	"fmt"
	"strings"

	"storyhall/internal/client"
)

// Notes, chapters and a transcript for the first track of the fables and of the poems.
func init() {
	add(20, func(s *stage) {
		annotate := func(track, notes, first, second string, lines ...string) {
			const secondsEach = 5
			var srt strings.Builder
			for i, line := range lines {
				fmt.Fprintf(&srt, "%d\n00:00:%02d,000 --> 00:00:%02d,000\n%s\n\n", i+1, i*secondsEach, (i+1)*secondsEach, line)
			}
			chapters := []object{{"start_ms": 0, "title": first}, {"start_ms": 2 * secondsEach * 1000, "title": second}}
			s.call(s.creator, "PATCH /tracks/"+track, object{"notes": notes, "chapters": chapters}, nil)
			s.call(s.creator, "PUT /tracks/"+track+"/transcript", client.Body{Reader: strings.NewReader(srt.String()), Type: "text/plain"}, nil)
		}
		annotate(s.albums[2].tracks[0], "Where **sour grapes** come from. Open the player to follow the words.", "The leap", "The excuse",
			"A hungry fox saw grapes on a high vine.", "He leapt, and leapt again, and missed.", "At last he walked away with his nose in the air.", "“They were sour anyway,” he said.")
		annotate(s.albums[3].tracks[0], "**李白**的五言绝句。打开播放器，可以跟着文稿听。", "望月", "思乡", "床前明月光，", "疑是地上霜。", "举头望明月，", "低头思故乡。")
	})
}
