#!/usr/bin/env bash
# Compiles real responses against the types from `udl codegen`, and typed operations against `udl schema`.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/node/setup.sh

start_udl demo --still --products 20
project="$work/project"
cp -r .ci/node/typescript "$project"
ln -s "$PWD/.ci/node/node_modules" "$project/node_modules"
export PATH="$PWD/.ci/node/node_modules/.bin:$PATH"
cd "$project"

node push-odd-nodes.js "$udl_url" "$(cat "$work/.udl-demo/udl-demo/admin_token")"
"$work/udl" codegen --config "$work/.udl-demo/udl-demo/udl.yaml" --out udl
"$work/udl" schema --config "$work/.udl-demo/udl-demo/udl.yaml" >schema.graphql
"$work/udl" schema >base.graphql
gql-tada generate-output
node generate-operations.js >operations.ts
node record-responses.js "$udl_url/graphql" >responses.ts
tsc
node dist/usage.js "$udl_url/graphql"

sed -i 's/"descriptionHtml"/"descriptionHTML"/' responses.ts
if errors=$(tsc --noEmit) || ! grep -q descriptionHTML <<<"$errors"; then
  echo "a misspelt field in a response compiled" >&2
  exit 1
fi
echo "The generated types fit real responses and refuse misspelt fields."
