#!/usr/bin/env bash
# Installs Chromium and promtool, if they are missing. It needs Debian.
set -euo pipefail

TOOLS=${SAMOVAR_TOOLS:-$HOME/.cache/samovar}
PATH=$PATH:$TOOLS/prometheus/usr/bin
! { command -v chromium && command -v promtool; } >/dev/null || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
"${apt[@]}" update
command -v chromium >/dev/null || "${apt[@]}" install --no-install-recommends chromium

if ! command -v promtool >/dev/null; then
  # Unpacked, not installed: the package would start a server.
  mkdir -p "$TOOLS/prometheus" && cd "$TOOLS/prometheus"
  apt-get -qq -o APT::Sandbox::User=root download prometheus
  dpkg -x prometheus_*.deb . && rm prometheus_*.deb
fi
