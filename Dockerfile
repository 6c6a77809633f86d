FROM golang:1.26.8-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /storyhall ./cmd/storyhall

FROM alpine:3.22.2
RUN apk add --no-cache ca-certificates tzdata && adduser -D -u 10001 storyhall && install -d -o storyhall -m 700 /data
COPY --from=build /storyhall /usr/local/bin/
USER storyhall
ENV STORYHALL_DATA=/data STORYHALL_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=5s --start-period=1m CMD ["wget", "-q", "--spider", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["storyhall"]
CMD ["serve"]
