#!/usr/bin/env bash
# Drives the console in headless Chromium. SCREENSHOTS names a folder to keep pictures in.
set -euo pipefail
source .ci/node/setup.sh
install_missing chromium chromium

cat >"$work/products.csv" <<'CSV'
Handle,Title,Vendor,Published,Option1 Name,Option1 Value,Variant SKU,Variant Price
mug,Enamel Mug,Acme,true,Title,Default Title,MUG-1,12.00
odd,<script>window.ran = true</script><img src=x onerror=window.ran=true>,Acme,true,Title,Default Title,ODD-1,1.00
CSV

start_udl demo --still --csv products.csv
node .ci/node/console.js shopify "$udl_url" "$work/udl.log"
kill "$udl_pid" && wait "$udl_pid"

start_udl demo --still --magento
node .ci/node/console.js catalog "$udl_url" "$work/udl.log"
