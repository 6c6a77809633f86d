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
      - cd bench && go vet ./... && golangci-lint run ./...
      - npx eslint .
      - npx tsc

  bench:
    desc: Race the product against its baselines, and print the ratios
    dir: bench
    cmd: go run . {{.CLI_ARGS}}

  cluster:
    desc: Run the topology of compose.yaml as local processes
    cmd: go run ./deploy/cluster {{.CLI_ARGS}}
