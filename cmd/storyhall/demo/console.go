package demo

// The site's own pages and footer.
func init() {
	add(5, func(s *stage) {
		for page, text := range map[string][2]string{
			"terms":   {"This is a demo. Nothing that you buy here costs anything.", "这是演示站点，在这里购买任何内容都不花钱。"},
			"privacy": {"The demo's logins are public, so put nothing personal here.", "演示账号是公开的，请不要填写个人信息。"},
			"refunds": {"Ask for a refund on the order's page.", "请在订单页面申请退款。"},
			"contact": {"Log in as **admin** to write this page in the console.", "以 **admin** 登录，即可在管理后台编辑本页。"},
		} {
			s.call(s.admin, "PUT /admin/pages/"+page, object{"en": text[0], "zh": text[1]}, nil)
		}
		s.call(s.admin, "PUT /admin/footer", object{"text": "A demo of Storyhall"}, nil)
	})
}
