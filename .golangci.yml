version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocognit
    - gocritic
    - godox
    - gosec
    - intrange
    - makezero
    - misspell
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Terminal output, and closing what was only read or has already failed.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (*github.com/jackc/pgx/v5.Conn).Close
    gocognit:
      min-complexity: 30
    gosec:
      excludes:
        - G104 # errcheck covers it
        - G115 # flags every integer conversion
        - G204 # running Postgres and psql is the job
        - G304 # the operator names the files
        - G404 # seeded data and jitter need no secure source
        - G702 # taint analysis treats the operator's own arguments and settings as hostile
        - G703
        - G704
        - G705
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    paths: [node_modules]
    rules:
      - path: _test\.go$|test/|sim/
        linters: [gosec, noctx, unparam]
      - linters: [revive]
        text: "^(var-naming: avoid package names|exported: exported method)"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/udl-go/udl]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
