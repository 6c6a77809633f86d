package media_test

import (
	"crypto/rand"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/httpapi"
	"storyhall/internal/media"
	"storyhall/internal/media/mediatest"
	"storyhall/internal/vault/vaulttest"
	"storyhall/readapi"
	"storyhall/test/racktest"
)

func TestFolder(t *testing.T) {
	mediatest.Run(t, func(t *testing.T) (media.Store, string) {
		folder := media.Folder{Dir: t.TempDir(), Links: media.Links{Signer: vaulttest.New(t).Signer("media")}}
		site := httptest.NewServer(readapi.Media(&readapi.API{API: new(httpapi.API), Now: time.Now}, folder, folder.Links))
		t.Cleanup(site.Close)
		return folder, site.URL
	})
}

func TestS3(t *testing.T) {
	rack := racktest.New(t, "weed")
	server := racktest.Started(rack.S3())(t)
	mediatest.Run(t, func(t *testing.T) (media.Store, string) {
		s, err := media.OpenS3(t.Context(), rack.S3URL(server, rand.Text()), "", time.Now)
		require.NoError(t, err)
		return s, ""
	})

	_, err := media.OpenS3(t.Context(), "http://storyhall:mistyped@"+server.Address+"/storyhall-media", "", time.Now)
	require.ErrorContains(t, err, "S3 bucket storyhall-media")
	require.NotContains(t, err.Error(), "mistyped")
}
