// Package client calls a running site's API.
package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/goccy/go-json"

	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
)

// Client is one person's access to one site.
type Client struct {
	Server string `help:"The site's address." default:"http://127.0.0.1:8080"`
	Token  string `help:"A session token, from POST /api/v1/sessions." required:""`

	HTTP *http.Client `kong:"-"`
}

// Body is a request's body that is not JSON.
type Body struct {
	io.Reader
	Type string
}

// Call sends a request to a route such as "POST /albums", and decodes the answer into answer unless that is nil.
// body is nil, a Body, or a value to send as JSON. A refusal is a *problem.Problem.
func (c Client) Call(ctx context.Context, route string, body, answer any) error {
	response, err := c.Open(ctx, route, body)
	if err != nil {
		return err
	}
	defer response.Close()
	data, err := io.ReadAll(response)
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

// Open is Call for an answer that the caller reads and closes.
func (c Client) Open(ctx context.Context, route string, body any) (io.ReadCloser, error) {
	request, err := c.Request(ctx, route, body)
	if err != nil {
		return nil, err
	}
	via := c.HTTP
	if via == nil {
		via = http.DefaultClient
	}
	response, err := via.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := new(problem.Problem)
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(refusal) != nil || refusal.Code == "" {
		return nil, fmt.Errorf("%s answered %s: is it a Storyhall site?", c.Server, response.Status)
	}
	return nil, refusal
}

// Request builds the request that Call would send.
func (c Client) Request(ctx context.Context, route string, body any) (*http.Request, error) {
	content, ok := body.(Body)
	if !ok && body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = Body{bytes.NewReader(data), httpapi.JSON}
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.Server, "/")+httpapi.Prefix+path, content.Reader)
	if err != nil {
		return nil, err
	}
	if content.Type != "" {
		request.Header.Set("Content-Type", content.Type)
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	return request, nil
}

// Form returns a multipart form that streams a file in the field "file", after the other fields.
func Form(filename string, file io.Reader, fields map[string]string) Body {
	// Writing to a buffer can't fail.
	var head, tail bytes.Buffer
	form := multipart.NewWriter(&head)
	for name, value := range fields {
		_ = form.WriteField(name, value)
	}
	_, _ = form.CreateFormFile("file", filename)
	fmt.Fprintf(&tail, "\r\n--%s--\r\n", form.Boundary())
	return Body{io.MultiReader(&head, file, &tail), form.FormDataContentType()}
}
