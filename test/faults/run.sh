#!/usr/bin/env bash
# usage: run.sh [--short] [TEST_FILE...]
# SAMOVAR_FAULTS_SEED changes the random moments and graphs.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ${1:-} == --short ]]; then
  export SAMOVAR_FAULTS=short
  shift
  (($#)) || set -- test/faults/{pods,servers,isolation,control-plane}.test.js
fi
(($#)) || set -- test/faults/*.test.js
# One file at a time: some kill the operator or NATS, or change the chart's values.
FILES_AT_ONCE=1 exec test/cluster/run.sh "$@"
