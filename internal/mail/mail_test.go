package mail_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/mail"
	"storyhall/test/mailtest"
)

func TestALetterArrivesAsItWasWritten(t *testing.T) {
	server := mailtest.Start(t)
	sender, err := mail.New(server.URL, mailtest.From)
	require.NoError(t, err)

	subject := "三国演义\r\nBcc: other@example.com"
	require.NoError(t, sender.Send(t.Context(), mail.Letter{To: "ann@example.com", Subject: subject, Body: "第一回\n.\n100%", ID: "one"}))
	got := server.Await("ann@example.com")
	require.Equal(t, subject, got.Subject)
	require.Equal(t, "第一回\n.\n100%", strings.TrimSpace(got.Body))
	require.Equal(t, "<one@127.0.0.1>", got.ID)
}

func TestFailuresSayWhetherToTryAgainAndHideTheAddress(t *testing.T) {
	server := mailtest.Start(t)
	sender, err := mail.New(server.URL, mailtest.From)
	require.NoError(t, err)

	server.Busy(1)
	for to, final := range map[string]bool{"ann@example.com": false, "nobody@example.com": true, "example.com": true} {
		err := sender.Send(t.Context(), mail.Letter{To: to})
		require.Error(t, err)
		require.Equal(t, final, strings.HasPrefix(err.Error(), mail.ErrRejected.Error()), err)
		require.NotContains(t, err.Error(), "example.com")
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for server, from := range map[string]string{"mail.example.com": mailtest.From, "smtp://u:hunter2@": mailtest.From, "smtp://mail.example.com": ""} {
		_, err := mail.New(server, from)
		require.Error(t, err)
		require.NotContains(t, err.Error(), "hunter2")
	}
}
