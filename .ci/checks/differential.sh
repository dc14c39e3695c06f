#!/usr/bin/env bash
# Compares the answers to seeded random queries with those of graphql-js over the change feed's documents.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/node/setup.sh

start_udl demo --still --products 20
node .ci/node/differential/run.js "$udl_url" 1500
kill "$udl_pid"
wait "$udl_pid" || true

start_udl demo --still --magento
node .ci/node/differential/run.js "$udl_url" 700
