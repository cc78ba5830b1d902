#!/usr/bin/env bash
# Installs the servers that the tests start, if they are missing. It needs Debian or Ubuntu.
set -euo pipefail

TOOLS=${SAMOVAR_TOOLS:-$HOME/.cache/samovar}
PATH=$PATH:/usr/sbin:$TOOLS/seaweedfs/bin
missing=()

compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || command -v initdb >/dev/null || missing+=(postgresql)
command -v mariadbd >/dev/null || missing+=(mariadb-server)
command -v nats-server >/dev/null || missing+=(nats-server)
[[ -x /usr/lib/openssh/sftp-server ]] || missing+=(openssh-sftp-server)
command -v openssl >/dev/null || missing+=(openssl)
command -v git >/dev/null || missing+=(git)
command -v ssh >/dev/null || missing+=(openssh-client)
command -v pgrep >/dev/null || missing+=(procps)
command -v xsltproc >/dev/null || missing+=(xsltproc)

if ((${#missing[@]})); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends "${missing[@]}"
fi

if command -v weed >/dev/null; then
  :
elif command -v micromamba >/dev/null; then
  micromamba create -qy -p "$TOOLS/seaweedfs" -c conda-forge seaweedfs=4.18
else
  echo "Neither weed (SeaweedFS) nor micromamba is installed, so the S3 tests will be skipped." >&2
fi
