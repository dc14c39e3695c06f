#!/usr/bin/env bash
# Lints Magento's export module and runs its unit tests, which need no Magento.
set -euo pipefail
cd "$(dirname "$0")/../../integrations/magento"

if ! command -v phpunit >/dev/null || ! command -v xmllint >/dev/null || [ ! -d /usr/share/php/Psr/Log ]; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends php-cli php-psr-log phpunit libxml2-utils
fi

find . -name '*.php' -print0 | xargs -0 -n1 php -l >/dev/null
find . -name '*.xml' -print0 | xargs -0 xmllint --noout
# shellcheck disable=SC2016 # the variable is PHP's
find . -name '*.json' -print0 | xargs -0 -n1 php -r 'json_decode(file_get_contents($argv[1]), flags: JSON_THROW_ON_ERROR);'
phpunit --do-not-cache-result --bootstrap Test/bootstrap.php Test/Unit
