package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"storyhall/commands/identity"
	"storyhall/internal/client"
)

const operatorKeyFile = "operator.key"

func (s *site) writeOperatorKey() error {
	path, key := filepath.Join(s.Data, operatorKeyFile), identity.OperatorKey(s.vault)
	if there, _ := os.ReadFile(path); string(there) == key { // a full disk must not stop a start
		return nil
	}
	return os.WriteFile(path, []byte(key), 0o600)
}

// Recover is the recover command. It needs no token: being able to read the data folder is the proof.
type Recover struct {
	User   string `arg:"" optional:"" default:"admin" help:"A username, verified address or number, or id."`
	Data   string `default:"storyhall-data" placeholder:"DIR" help:"The site's folder."`
	Server string `default:"http://127.0.0.1:8080" help:"The site's address."`
}

// Run runs the command.
func (c Recover) Run(ctx context.Context, env Env) error {
	key, err := os.ReadFile(filepath.Join(c.Data, operatorKeyFile))
	if err != nil {
		return fmt.Errorf("%w; run this where the site runs, with its --data", err)
	}
	var link identity.ResetLink
	if err := (client.Client{Server: c.Server}).Call(ctx, "POST /recoveries", map[string]string{"key": string(key), "user": c.User}, &link); err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "The account is unlocked and has no second factor. Set its password, within a day, at %s\n", link.URL)
	return nil
}
