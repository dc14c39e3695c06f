#!/usr/bin/env bash
# Checks the console's types, and drives it in headless Chromium. SCREENSHOTS names a folder to keep pictures in.
set -euo pipefail
source .ci/node/setup.sh
install_missing chromium chromium

.ci/node/node_modules/.bin/tsc --project .ci/node/console
node .ci/node/console/run.js "$work"
