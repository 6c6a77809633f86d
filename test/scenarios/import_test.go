package scenarios_test

import (
	"testing"

	"storyhall/test/sitetest"
)

func TestAnUploaderAsksForTheOrderOfFiles(t *testing.T) {
	s := sitetest.Start(t)
	files := []M{{"path": "第十二章.mp3"}, {"path": "第二章.mp3"}, {"path": "第十章.mp3"}}
	s.Admin.OK("POST /file-order", M{"files": files}).Has(M{"order": "[1,2,0]"})
}
