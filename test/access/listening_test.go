package access_test

func init() { sharedReads = append(sharedReads, "GET /albums/{id}/listening") }
