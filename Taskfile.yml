version: "3"

tasks:
  demo:
    desc: Run the demo site
    cmd: go run ./cmd/storyhall serve --demo

  test:
    desc: Run the tests
    cmd: go test ./... {{.CLI_ARGS}}

  generate:
    desc: Write the generated files again
    cmd: go generate ./web

  lint:
    desc: Run the linters and the type checker
    cmds:
      - go vet ./...
      - golangci-lint run ./...
      - npx eslint .
      - npx tsc

  bench:
    desc: Race the product against its baselines, and print the ratios
    dir: bench
    cmd: go run . {{.CLI_ARGS}}

  time:
    desc: Time every route, page and command on a small and a large site, slowest first
    dir: bench
    cmd: go run . {{.CLI_ARGS}} wide

  cluster:
    desc: Run the topology of compose.yaml as local processes
    cmd: go run ./deploy/cluster {{.CLI_ARGS}}

  fuzz:
    desc: Fuzz the parsers under a cap on memory; after --, a pattern chooses among them
    cmd: deploy/fuzz.sh {{.TIME | default "30s"}} {{.MEGABYTES | default 1024}} {{.WORKERS | default 2}} {{.CLI_ARGS}}

  dist:
    desc: Build the release archives for Linux and macOS, in dist/
    cmd: CGO_ENABLED=0 GOFLAGS=-trimpath deploy/dist.sh dist linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

  golden:
    desc: Write this version's data folder, which every later version must open
    cmd: go test ./test/golden -count=1 -run Write -write
