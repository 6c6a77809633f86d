package demo

func init() {
	add(5, func(s *stage) {
		s.call(s.creator, "PATCH /me", object{"nickname": "Lantern Studio 灯下", "intro": "Old tales, read slowly. 灯下慢读老故事。"}, nil)
		s.call(s.listener, "PATCH /me", object{"nickname": "Night owl", "intro": "I listen when the house is asleep.", "city": "Hangzhou"}, nil)
	})
}
