package access_test

import "storyhall/test/sitetest"

func init() {
	entities["venue"] = func(owner *sitetest.User) string {
		return owner.OK("POST /venues", M{"name": "Lao She Teahouse", "lat": 39.9, "lon": 116.39}).ID()
	}
	entities["voucher"] = func(owner *sitetest.User) string {
		return owner.OK("POST /venues/"+entities["venue"](owner)+"/vouchers", M{"title": "Tea", "price": 100, "face_value": 200}).ID()
	}
}
