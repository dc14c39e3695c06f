#!/usr/bin/env bash
# Audits /graphql against the GraphQL-over-HTTP specification.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/node/setup.sh

start_udl demo --still --products 20
node .ci/node/graphql-http.js "$udl_url/graphql"
