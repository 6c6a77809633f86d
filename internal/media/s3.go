package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"storyhall/internal/problem"
)

// longestLink is the most that S3 lets a presigned URL last.
const longestLink = 7 * 24 * time.Hour

// S3 is the store in a bucket, which stays private: listeners fetch audio from it by presigned URLs.
type S3 struct {
	client, signer *minio.Client
	bucket, prefix string
	now            func() time.Time
}

// ParseS3 checks the address of a bucket. Its error leaves the address out, which holds a secret.
func ParseS3(address string) (*url.URL, error) {
	at, err := url.Parse(address)
	if err != nil || at.Scheme != "http" && at.Scheme != "https" || strings.Trim(at.Path, "/") == "" || strings.Contains(at.Path, "@") {
		return nil, errors.New("the address of S3 is not a URL such as https://KEY:SECRET@HOST/BUCKET, with the secret percent-encoded")
	}
	return at, nil
}

// OpenS3 opens the store at an address like https://KEY:SECRET@host/bucket/prefix?region=eu-1, and makes the bucket if
// there is none. Without a key there, it takes the AWS_ variables. public, if set, is the store's origin for listeners.
func OpenS3(ctx context.Context, address, public string, now func() time.Time) (*S3, error) {
	at, err := ParseS3(address)
	if err != nil {
		return nil, err
	}
	s := &S3{now: now}
	if s.bucket, s.prefix, _ = strings.Cut(strings.Trim(at.Path, "/"), "/"); s.prefix != "" {
		s.prefix += "/"
	}
	options := minio.Options{Creds: credentials.NewEnvAWS(), Region: cmp.Or(at.Query().Get("region"), "us-east-1"), MaxRetries: 3}
	if secret, ok := at.User.Password(); ok {
		options.Creds = credentials.NewStaticV4(at.User.Username(), secret, "")
	}
	if at.Query().Get("style") == "host" {
		options.BucketLookup = minio.BucketLookupDNS
	}
	connect := func(to *url.URL) (*minio.Client, error) {
		options := options
		options.Secure = to.Scheme == "https"
		return minio.New(to.Host, &options)
	}
	outside, err := url.Parse(cmp.Or(public, address))
	if err == nil {
		s.signer, err = connect(outside)
	}
	if err == nil {
		s.client, err = connect(at)
	}
	if err == nil {
		err = s.ensureBucket(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("S3 bucket %s: %w", s.bucket, err)
	}
	return s, nil
}

func (s *S3) ensureBucket(ctx context.Context) error {
	if exists, err := s.client.BucketExists(ctx, s.bucket); exists || err != nil {
		return err
	}
	err := s.client.MakeBucket(ctx, s.bucket, minio.MakeBucketOptions{})
	if exists, _ := s.client.BucketExists(ctx, s.bucket); exists { // another node may have been first
		return nil
	}
	return err
}

// Put implements Store.
func (s *S3) Put(ctx context.Context, key string, file *Spooled) error {
	info, err := file.Stat()
	if err != nil {
		return err
	} else if !fs.ValidPath(key) {
		return fs.ErrNotExist
	}
	_, err = s.client.PutObject(ctx, s.bucket, s.prefix+key, io.NewSectionReader(file, 0, info.Size()), info.Size(), minio.PutObjectOptions{ContentType: Type(key)})
	return explainS3(err)
}

// Open implements Store.
func (s *S3) Open(ctx context.Context, key string) (File, int64, error) {
	if !fs.ValidPath(key) {
		return nil, 0, fs.ErrNotExist
	}
	object, err := s.client.GetObject(ctx, s.bucket, s.prefix+key, minio.GetObjectOptions{})
	if err != nil {
		return nil, 0, explainS3(err)
	}
	info, err := object.Stat()
	if err != nil {
		return nil, 0, errors.Join(explainS3(err), object.Close())
	}
	return object, info.Size, nil
}

// Delete implements Store.
func (s *S3) Delete(ctx context.Context, key string) error {
	if !fs.ValidPath(key) {
		return nil
	}
	return explainS3(s.client.RemoveObject(ctx, s.bucket, s.prefix+key, minio.RemoveObjectOptions{}))
}

// Keys implements Store.
func (s *S3) Keys(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for object := range s.client.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Prefix: s.prefix, Recursive: true}) {
			if !strings.HasSuffix(object.Key, "/") && !yield(strings.TrimPrefix(object.Key, s.prefix), explainS3(object.Err)) {
				return
			}
		}
		if ctx.Err() != nil {
			yield("", ctx.Err())
		}
	}
}

// URL implements Store. The address lasts a week at most.
func (s *S3) URL(ctx context.Context, key string, expires time.Time) (string, error) {
	life := min(max(expires.Sub(s.now()), time.Second), longestLink)
	signed, err := s.signer.PresignedGetObject(ctx, s.bucket, s.prefix+key, life, nil)
	if err != nil {
		return "", err
	}
	return signed.String(), nil
}

func explainS3(err error) error {
	switch status := minio.ToErrorResponse(err).StatusCode; {
	case err == nil:
		return nil
	case minio.ToErrorResponse(err).Code == minio.NoSuchKey:
		return fs.ErrNotExist
	case status == 0 || status >= http.StatusInternalServerError:
		return fmt.Errorf("S3: %w (%w)", err, problem.ErrUnavailable)
	}
	return fmt.Errorf("S3: %w", err)
}
