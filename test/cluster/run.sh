#!/usr/bin/env bash
# usage: run.sh TEST_FILE...
# Runs tests on the cluster that KUBECONFIG names, or else on one that it starts and stops.
# With KEEP_CLUSTER=1 that cluster stays up for the next run.
set -euo pipefail
cd "$(dirname "$0")/../.."
export AWS_EC2_METADATA_DISABLED=true
# The files share one release of the chart, each in a namespace of its own.
run_tests=(sh -c 'node test/cluster/support/install-chart.js "$@" &&
  exec node --test --test-concurrency=${FILES_AT_ONCE:-4} --test-reporter=spec "$@"' sh "$@")

if [[ -n ${KUBECONFIG:-} ]]; then
  : "${SAMOVAR_TEST_IMAGE:?must name an image of this build that the cluster can run}"
  : "${CLUSTER_NODE_IP:?must be an address of this machine that pods can reach}"
  exec "${run_tests[@]}"
fi

export CLUSTER_DIR=${CLUSTER_DIR:-$PWD/.cluster}
export CLUSTER_TOOLS=${CLUSTER_TOOLS:-${SAMOVAR_TOOLS:-$HOME/.cache/samovar}/cluster}
cluster=test/cluster/cluster.sh
$cluster install
[[ -n ${KEEP_CLUSTER:-} ]] || trap '$cluster down' EXIT
$cluster up >/dev/null
test/cluster/load-images.sh >/dev/null
SAMOVAR_TEST_BUILD=$(date +%s) SAMOVAR_TEST_IMAGE=localhost/samovar:test SAMOVAR_TEST_NATS_IMAGE=localhost/nats:test \
  SAMOVAR_TEST_TOOLS_IMAGE=localhost/tools:test $cluster exec "${run_tests[@]}"
