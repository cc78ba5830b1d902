#!/usr/bin/env bash
# All that the tests need on a fresh machine: packages, servers and a build.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ -d node_modules ]] || npm ci --ignore-scripts
test/install-servers.sh
npm run --silent build
