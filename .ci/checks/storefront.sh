#!/usr/bin/env bash
# Builds the example storefront against the demo and shops in it with headless Chromium.
# SCREENSHOTS names a folder to keep pictures in.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/node/setup.sh
install_missing chromium chromium

# A copy, so that a developer's own .env.local and build play no part.
site="$work/site"
mkdir "$site"
tar -C examples/nextjs-shopify --exclude node_modules --exclude .next --exclude '.env*' -c . | tar -C "$site" -x
npm ci --prefix "$site" --prefer-offline --silent --ignore-scripts --no-audit --no-fund
export NEXT_TELEMETRY_DISABLED=1 UDL_READ_TOKEN='' CONTENT_LOCALE='' SHOPIFY_STORE_URL=https://shop.example.com

# Below the range that the system hands out, so that the port is still free after the build.
port=$((20000 + RANDOM % 10000))
until node -e 'const s = net.createServer().listen(process.argv[1], "127.0.0.1", () => s.close())' "$port" 2>/dev/null; do
  port=$((port + 1))
done
export SITE_URL="http://127.0.0.1:$port"

start_demo() {
  start_udl demo --still --webhook "$SITE_URL/api/revalidate" "$@"
  export UDL_URL="$udl_url"
}

# shop runs a scenario against a newly started site.
shop() {
  UDL_WEBHOOK_SECRET=$(grep -o 'whsec_[A-Za-z0-9+/=]*' "$work/.udl-demo/udl-demo/udl.yaml")
  UDL_ADMIN_TOKEN=$(cat "$work/.udl-demo/udl-demo/admin_token")
  if ! UDL_ADMIN_TOKEN=$UDL_ADMIN_TOKEN UDL_WEBHOOK_SECRET=$UDL_WEBHOOK_SECRET node .ci/node/storefront/run.js "$site" "$1"; then
    tail -n 50 "$work/udl.log" >&2
    return 1
  fi
}

start_demo --products 60
npm run --prefix "$site" --silent build
shop generated
kill "$udl_pid" && wait "$udl_pid"

node .ci/node/storefront/awkward-shop.js >"$work/products.csv"
start_demo --csv products.csv
shop awkward

# A second server mirrors the same simulated shop with a Storefront token.
demo_pid=$udl_pid
trap '{ kill "$demo_pid" && wait "$demo_pid"; } || true; stop_udl' EXIT
mkdir "$work/limited"
sed -E '/^    (client_secret|publication|stock_quantities|countries|languages):/d; s/client_id:.*/storefront_access_token: 51a0c0ffee51a0c0ffee51a0c0ffee00/' \
  "$work/.udl-demo/udl-demo/udl.yaml" >"$work/limited/udl.yaml"
start_udl serve --config limited/udl.yaml
UDL_URL=$udl_url shop limited

"$work/udl" schema | sed 's/^  compareAtPrice: Money/  formerPrice: Money/' >"$site/schema.graphql"
if errors=$(cd "$site" && node_modules/.bin/gql-tada check 2>&1) || ! grep -q compareAtPrice <<<"$errors"; then
  echo "the storefront's queries passed against a schema that lacks one of their fields: $errors" >&2
  exit 1
fi
echo "storefront: a schema that no longer fits the queries is refused"
