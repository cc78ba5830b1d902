#!/usr/bin/env bash
# Installs the last commit outside the checkout, from `npm pack` and from a Git URL, and runs it.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

try_install() { # FOLDER SOURCE
  mkdir "$work/$1" && cd "$work/$1"
  echo '{}' >package.json
  npm install --no-audit --no-fund "$2"
  npx samovar run node_modules/samovar/examples/sales-report/sales_report.kjb
  grep -qx 'wholesale,3,767.50' out/sales_by_segment.csv
  node --input-type=module -e "import { check, load, run } from 'samovar'"
  test -f node_modules/samovar/dist/index.d.ts
}

git clone --quiet "$repository" "$work/clone"
(cd "$work/clone" && npm ci --ignore-scripts && npm pack --silent --pack-destination "$work")
try_install from-archive "$work"/samovar-*.tgz
try_install from-git "git+file://$work/clone"
