# The linter is pinned here, since its dependencies would crowd go.mod.
GOLANGCI_VERSION := 2.15.0
GOLANGCI := $(shell golangci-lint version --short 2>/dev/null | grep -qx 'v\?$(GOLANGCI_VERSION)' \
	&& echo golangci-lint || echo go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION))

.PHONY: help build demo test chaos fuzz bench lint generate check-generated ci

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build ./udl
	go build -o udl ./cmd/server

demo: ## Serve a simulated shop
	go run ./cmd/server demo

test: ## Run the tests, on a Postgres that they start themselves
	go test ./...

SEED ?= 1
chaos: ## Run the long fault test; SEED picks the faults, and docs/reliability.md has ARGS
	go test ./internal/testkit/chaos -count 1 -timeout 2h -v -long -seed $(SEED) $(ARGS)

FUZZTIME ?= 20s
# By default Go may spend a minute shrinking one new input, which is the whole of a short run.
FUZZ_FLAGS = -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 100x
fuzz: ## Fuzz the export reader, the import decoder and the cursor parser, each for FUZZTIME
	go test ./internal/shopify -fuzz '^FuzzExportReader$$' $(FUZZ_FLAGS)
	go test ./internal/catalog/message -fuzz '^FuzzDecode$$' $(FUZZ_FLAGS)
	go test ./internal/feed -fuzz '^FuzzParseCursor$$' $(FUZZ_FLAGS)

bench: ## Measure against two peers; see docs/performance.md for ARGS
	go run ./bench $(ARGS)

lint: ## Run go vet and golangci-lint
	go vet ./...
	$(GOLANGCI) run ./...

# db/schema.sql is read from a migrated database, and tests already know how to start one.
SCHEMA_FILE = go test ./db -count 1 -run '^TestSchemaFileIsCurrent$$'
generate: ## Write internal/dbgen from db/queries, and db/schema.sql from db/migrations
	go tool sqlc generate
	$(SCHEMA_FILE) -update

check-generated: ## Fail if internal/dbgen or db/schema.sql is out of date
	go tool sqlc diff
	$(SCHEMA_FILE)

ci: ## Run everything that CI runs
	.ci/run
