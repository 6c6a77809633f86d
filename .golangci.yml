version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, gocyclo, misspell, modernize, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: # a bufio.Writer keeps its first error for Flush
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteString
        - (*math/rand/v2.ChaCha8).Read
    gocyclo:
      min-complexity: 22
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
    depguard:
      # events ← commands ← sagas, and events ← projections ← readapi ← web.
      rules:
        leaves:
          files: ["**/events/**", "**/internal/**", "!$test"]
          deny:
            - pkg: storyhall/commands
            - pkg: storyhall/sagas
            - pkg: storyhall/projections
            - pkg: storyhall/readapi
            - pkg: storyhall/web
        caches:
          files: ["$all", "!**/internal/hot/**"]
          deny:
            - {pkg: github.com/maypok86/otter, desc: use internal/hot}
        write-side:
          files: ["**/commands/**", "**/sagas/**", "!$test"]
          deny:
            - {pkg: storyhall/projections, desc: a command never decides from a view}
            - {pkg: storyhall/readapi, desc: a command never decides from a view}
            - pkg: storyhall/web
        commands:
          files: ["**/commands/**", "!$test"]
          deny:
            - pkg: storyhall/sagas
        read-side:
          files: ["**/projections/**", "**/readapi/**", "**/web/**", "!$test"]
          deny:
            - {pkg: storyhall/commands, desc: a rule that both sides need belongs in internal/}
            - pkg: storyhall/sagas
        projections:
          files: ["**/projections/**", "!$test"]
          deny:
            - pkg: storyhall/readapi
            - pkg: storyhall/web
        queries:
          files: ["**/readapi/**", "!$test"]
          deny:
            - pkg: storyhall/web
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [staticcheck]
        text: "ST1005|QF1008"

issues:
  max-same-issues: 0
  max-issues-per-linter: 0

formatters:
  enable: [gofmt]
