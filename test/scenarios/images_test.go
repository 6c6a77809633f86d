package scenarios_test

import (
	"bytes"

	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

func asImage(file []byte) client.Body {
	return client.Body{Reader: bytes.NewReader(file), Type: "image/png"}
}

func greySquare(side int) client.Body { return asImage(sitetest.GreyImage(side, side)) }
