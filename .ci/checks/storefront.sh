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
site_url="http://127.0.0.1:$port"
site_pid=
stop_site() {
  if [ -n "$site_pid" ] && kill "$site_pid" 2>/dev/null; then
    wait "$site_pid" || true
  fi
}
trap 'stop_site; stop_udl' EXIT

start_demo() {
  start_udl demo --still --webhook "$site_url/api/revalidate" "$@"
  export UDL_URL="$udl_url"
}

# shop runs a scenario against a newly started site.
shop() {
  UDL_WEBHOOK_SECRET=$(grep -o 'whsec_[A-Za-z0-9+/=]*' "$work/.udl-demo/udl-demo/udl.yaml")
  UDL_ADMIN_TOKEN=$(cat "$work/.udl-demo/udl-demo/admin_token")
  (cd "$site" && UDL_WEBHOOK_SECRET=$UDL_WEBHOOK_SECRET exec node_modules/.bin/next start -H 127.0.0.1 -p "$port") >"$work/site.log" 2>&1 &
  site_pid=$!
  if ! SITE_URL=$site_url UDL_ADMIN_TOKEN=$UDL_ADMIN_TOKEN UDL_WEBHOOK_SECRET=$UDL_WEBHOOK_SECRET node .ci/node/storefront/run.js "$1"; then
    tail -n 50 "$work/site.log" "$work/udl.log" >&2
    return 1
  fi
  stop_site
}

start_demo --products 60
npm run --prefix "$site" --silent build
shop generated
kill "$udl_pid" && wait "$udl_pid"

cat >"$work/products.csv" <<CSV
Handle,Title,Vendor,Type,Published,Variant SKU,Variant Price,Body (HTML)
markup,<script>window.ran = true</script><img src=x onerror=window.ran=true>,<b>A & B</b>,Odd,true,MARKUP,1.00,<p onclick=window.ran=true>Safe <b>words</b></p><script>window.ran = true</script><img src=x onerror=window.ran=true>
湯呑み,湯呑み,Acme,食器,true,CUP,12.00,
$(printf 'long%.0s' $(seq 62)),Long handle,Acme,Odd,true,LONG,3.00,
CSV
start_demo --csv products.csv
shop awkward

"$work/udl" schema | sed 's/^  compareAtPrice: Money/  formerPrice: Money/' >"$site/schema.graphql"
if errors=$(cd "$site" && node_modules/.bin/gql-tada check 2>&1) || ! grep -q compareAtPrice <<<"$errors"; then
  echo "the storefront's queries passed against a schema that lacks one of their fields: $errors" >&2
  exit 1
fi
echo "storefront: a schema that no longer fits the queries is refused"
