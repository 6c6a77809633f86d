package orders

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/table"
)

const (
	mostGrantFileBytes = 16 << 20
	mostGrantRows      = 100_000
	grantsAtOnce       = 100
)

var grantedRows = store.NewDocs[bool](commands.Schema, "granted-row")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.GrantRowDone) { grantedRows.Put(s, d.Mark, true) })
}

// GrantedFile is what became of a file's rows.
type GrantedFile struct {
	Granted  int           `json:"granted"`
	Already  int           `json:"already" doc:"Rows whose user had it, as from an earlier upload of this file"`
	Rejected []RejectedRow `json:"rejected"`
}

// RejectedRow is a row that granted nothing.
type RejectedRow struct {
	Line   int    `json:"line"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// grantFile gives one wish to each user in a CSV file. Each row is a command of its own and leaves a mark, so an
// upload that broke off can be sent again.
func grantFile(r *commands.Request, _ struct{}) (commands.Decision[GrantedFile], error) {
	var wish Wish
	malformed := json.Unmarshal([]byte(r.HTTP.URL.Query().Get("wish")), &wish)
	err := r.Read(func(tx *commands.Tx) error {
		if malformed != nil {
			return problem.ErrInvalid.Withf("The parameter wish must be a wish as JSON.")
		}
		_, err := gift(tx, "", wish)
		return err
	})
	if err != nil {
		return nil, err
	}
	file, err := io.ReadAll(http.MaxBytesReader(nil, r.HTTP.Body, mostGrantFileBytes))
	if err != nil {
		return nil, problem.ErrTooLarge
	}
	rows, err := table.CSV(bytes.NewReader(file), r.HTTP.URL.Query().Get("charset"), table.Column{Name: "user", Required: true,
		Also: []string{"user id", "username", "email", "email address", "phone", "用户", "用户名", "邮箱", "手机", "手机号"}})
	if err != nil {
		return nil, err
	} else if len(rows) > mostGrantRows {
		return nil, problem.ErrTooLarge.Withf("A file has at most %d rows.", mostGrantRows)
	}
	sum := sha256.Sum256(append(file, r.HTTP.URL.Query().Get("wish")...))
	r.Content = hex.EncodeToString(sum[:])

	result := GrantedFile{Rejected: []RejectedRow{}}
	for some := range slices.Chunk(rows, grantsAtOnce) {
		waits := make([]func() error, len(some))
		for i, row := range some {
			waits[i] = r.Submit(func(tx *commands.Tx) error { return grantRow(tx, row, wish, r.Content) })
		}
		for i, wait := range waits {
			switch err := wait(); {
			case err == nil:
				result.Granted++
			case errors.Is(err, ErrAlreadyOwned):
				result.Already++
			case problem.From(err) == nil || problem.From(err).Status >= http.StatusInternalServerError:
				return nil, err
			default:
				result.Rejected = append(result.Rejected, RejectedRow{some[i].Line, problem.From(err).Code, err.Error()})
			}
		}
	}
	return func(*commands.Tx) (GrantedFile, error) { return result, nil }, nil
}

func grantRow(tx *commands.Tx, row table.Row, wish Wish, file string) error {
	if row.Err != nil {
		return problem.ErrInvalid.Withf("%v", row.Err)
	}
	user, err := wallet.Holder(tx, row.Get("user"))
	if err != nil {
		return err
	}
	mark := tx.Signer("grant file").Digest(file + user)
	if grantedRows.Has(tx, mark) {
		return ErrAlreadyOwned
	}
	o, err := Grant(tx, GrantWish{user, wish})
	if err == nil {
		tx.Emit(user, events.GrantRowDone{Mark: mark, Order: o.ID})
	}
	return err
}
