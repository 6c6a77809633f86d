// Package problem is the one type of error that users see: an RFC 9457 problem with a stable code.
package problem

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Problem is a refusal. Programs go by its code; people read its detail.
type Problem struct {
	Status     int     `json:"status"`
	Code       string  `json:"code" doc:"Stable name of the problem"`
	Title      string  `json:"title"`
	Detail     string  `json:"detail"`
	Errors     []Field `json:"errors,omitempty"`
	RetryAfter int     `json:"retry_after,omitempty" doc:"Seconds until a rate limit allows it again"`
}

// Field says what is wrong with one part of a request.
type Field struct {
	Location string `json:"location"`
	Message  string `json:"message"`
}

// Problems that belong to no one area.
var (
	ErrInvalid     = New(http.StatusUnprocessableEntity, "invalid", "The request is not valid.")
	ErrNotFound    = New(http.StatusNotFound, "not_found", "There is nothing here.")
	ErrTooLarge    = New(http.StatusRequestEntityTooLarge, "too_large", "The request is too large.")
	ErrBusy        = New(http.StatusServiceUnavailable, "busy", "The site is busy and did nothing. Try again in a moment.")
	ErrUnavailable = New(http.StatusServiceUnavailable, "unavailable", "The site can't do that just now. Try again in a moment.")
	ErrDiskFull    = New(http.StatusInsufficientStorage, "disk_full", "The site's disk is full, so nothing can be saved.")
	ErrInternal    = New(http.StatusInternalServerError, "internal", "Something went wrong on our side.")
)

// New declares a problem.
func New(status int, code, detail string) *Problem {
	return &Problem{Status: status, Code: code, Title: http.StatusText(status), Detail: detail}
}

// Withf returns the same problem with a more exact detail.
func (p *Problem) Withf(format string, args ...any) *Problem {
	return New(p.Status, p.Code, fmt.Sprintf(format, args...))
}

// After returns the same problem with the time after which to try again.
func (p *Problem) After(wait time.Duration) *Problem {
	later := *p
	later.RetryAfter = int((wait + time.Second - 1) / time.Second)
	return &later
}

// From finds the problem in err. Any other error is a fault of ours, and gives nil.
func From(err error) *Problem {
	p, _ := errors.AsType[*Problem](err)
	return p
}

func (p *Problem) Error() string { return p.Detail }

// Is makes problems with one code equal for errors.Is.
func (p *Problem) Is(target error) bool {
	other, ok := target.(*Problem)
	return ok && other.Code == p.Code
}

// GetStatus tells huma the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType tells huma the media type.
func (p *Problem) ContentType(string) string { return "application/problem+json" }
