version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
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
    depguard:
      rules:
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          allow:
            - github.com/udl-go/udl/internal/model
          deny:
            - {pkg: github.com/udl-go/udl, desc: it is in a higher layer; see docs/architecture.md}
        contract:
          list-mode: lax
          files: ["**/internal/config/**", "**/internal/source/**", "!$test"]
          allow:
            - github.com/udl-go/udl/internal/model
          deny:
            - {pkg: github.com/udl-go/udl, desc: it is in a higher layer; see docs/architecture.md}
        sources:
          list-mode: lax
          files: ["**/internal/shopify/**", "**/internal/magento/**", "**/internal/contentful/**", "**/internal/push/**", "!$test"]
          allow:
            - github.com/udl-go/udl/internal/config
            - github.com/udl-go/udl/internal/httpio
            - github.com/udl-go/udl/internal/magento/api
            - github.com/udl-go/udl/internal/model
            - github.com/udl-go/udl/internal/pause
            - github.com/udl-go/udl/internal/shopify/
            - github.com/udl-go/udl/internal/source
          deny:
            - {pkg: github.com/udl-go/udl, desc: it is in a higher layer; see docs/architecture.md}
            - {pkg: github.com/jackc/pgx, desc: a source knows no SQL}
            - {pkg: github.com/riverqueue, desc: a source knows no jobs}
            - {pkg: github.com/labstack/echo, desc: a source knows no routes}
        simulators:
          list-mode: lax
          files: ["**/internal/sim/**", "!$test"]
          allow:
            - github.com/udl-go/udl/internal/pause
            - github.com/udl-go/udl/internal/sim/
            - github.com/udl-go/udl/internal/table
          deny:
            - {pkg: github.com/udl-go/udl, desc: it is in a higher layer; see docs/architecture.md}
        engine:
          files: ["**/internal/jobs/**", "**/internal/store/**", "**/internal/read/**", "**/internal/graph/**", "**/internal/feed/**", "**/internal/catalog/**", "!$test"]
          deny:
            - {pkg: github.com/udl-go/udl/internal/shopify, desc: it is a vendor or a higher layer}
            - {pkg: github.com/udl-go/udl/internal/magento, desc: it is a vendor or a higher layer}
            - {pkg: github.com/udl-go/udl/internal/contentful, desc: it is a vendor or a higher layer}
            - {pkg: github.com/udl-go/udl/internal/app, desc: it is a vendor or a higher layer}
            - {pkg: github.com/udl-go/udl/internal/http$, desc: it is a vendor or a higher layer}
        product:
          files: ["$all", "!$test", "!**/internal/testkit/**"]
          deny:
            - {pkg: github.com/udl-go/udl/internal/testkit, desc: only tests use it}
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
      - path: _test\.go$|testkit/|sim/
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
