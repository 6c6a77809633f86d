package demo

func init() {
	add(60, func(s *stage) { s.call(s.listener, "POST /me/private-feed", nil, nil) })
}
