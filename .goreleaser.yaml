version: 2
project_name: udl

builds:
  - main: ./cmd/server
    binary: udl
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    name_template: "udl_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, README.md, CHANGELOG.md, docs/*, docs/guides/*, deploy/*]

checksum:
  name_template: checksums.txt

release:
  github: {owner: udl-go, name: udl}
  draft: true
