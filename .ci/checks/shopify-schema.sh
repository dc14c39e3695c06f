#!/usr/bin/env bash
# Validates every operation sent to Shopify against its published schemas, with deprecated fields forbidden.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v npm >/dev/null; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends nodejs npm
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go run ./internal/shopify/shopql/dump >"$work/operations.json"
cp .ci/checks/shopify-schema.mjs "$work"
cd "$work"

# Only the package's data is needed, so it is unpacked and not installed.
tar -xzf "$(npm pack --silent @shopify/dev-mcp@1.16.0)" package/dist/data
npm install --silent --prefix . --ignore-scripts --no-audit --no-fund graphql@16.11.0
node shopify-schema.mjs
