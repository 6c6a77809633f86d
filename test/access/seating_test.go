package access_test

func init() {
	openChanges = append(openChanges, "POST /doors/{token}/admissions", "POST /doors/{token}/searches", "POST /doors/{token}/frames") // the door's token
	sharedReads = append(sharedReads, "GET /shows/{id}/waiting-room/me")
}
