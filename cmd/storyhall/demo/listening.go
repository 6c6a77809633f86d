package demo

func init() {
	add(40, func(s *stage) {
		remarks := map[string][2]string{
			"en": {"I meant to hear one track and heard them all.", "Thank you for listening!"},
			"zh": {"本想只听一集，结果一口气听完了。", "谢谢收听！"},
		}
		for i, a := range s.albums[:min(4, len(s.albums))] {
			path := " /albums/" + a.id
			s.call(s.listener, "PUT /me/progress/"+a.tracks[0], object{"position_ms": 3000 * (i + 1), "paused": true}, nil)
			s.call(s.listener, "PUT"+path+"/rating", object{"stars": 5 - i%2}, nil)
			s.call(s.listener, "PUT"+path+[]string{"/subscription", "/favourite"}[i%2], nil, nil)
			first := s.create(s.listener, "POST"+path+"/comments", object{"text": remarks[a.lang][0]})
			s.create(s.creator, "POST"+path+"/comments", object{"text": remarks[a.lang][1], "reply_to": first})
		}
		s.call(s.listener, "PUT /me/queue/"+s.albums[2].tracks[1], nil, nil)
		s.call(s.listener, "PUT /tracks/"+s.albums[3].tracks[0]+"/favourite", nil, nil)
	})
}
