#!/usr/bin/env bash
# Subscribes with the npm graphql-ws client, and opens /ws as a browser does.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/node/setup.sh

cat >"$work/udl.yaml" <<'YAML'
admin_token: check-admin-token
read_token: check/reader+
sources: {reviews: {type: push}}
remote: {websockets: true}
YAML
unset DATABASE_URL
start_udl serve
node .ci/node/graphql-ws.js "$udl_url" check/reader+ check-admin-token
