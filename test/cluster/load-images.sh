#!/usr/bin/env bash
# Loads localhost/{samovar,nats,tools}:test into the test cluster. They are made from
# this machine's programs and the current build, which takes seconds and needs no registry.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/sbin

work=$(mktemp -dp "$CLUSTER_DIR")
trap 'rm -rf "$work"' EXIT

# Copies programs, and the libraries that they load, to the same paths under a root.
add_programs() {
  local root=$1
  shift
  mkdir -p "$root"/usr/{bin,lib,lib64,local/bin} "$root"/{etc,tmp}
  ln -sfn usr/bin "$root/bin" && ln -sfn usr/lib "$root/lib" && ln -sfn usr/lib64 "$root/lib64"
  chmod 1777 "$root/tmp"
  { printf '%s\n' "$@" && { ldd "$@" 2>/dev/null || true; } | grep -oP '\s\K/\S+'; } | sort -u |
    while read -r file; do install -D "$file" "$root$file"; done
}

samovar_image() {
  local root=$work/samovar app=$work/samovar/app
  local tools=(sh bash env cat cp mv rm ls mkdir mkfifo sleep date touch head tail wc sed grep tr git ssh)
  local git_helpers=("$(git --exec-path)"/git-remote-http{,s})
  mapfile -t tools < <(type -P "${tools[@]}")
  add_programs "$root" "${tools[@]}" "${git_helpers[@]}" "$(type -P node)"
  [[ -e $root/usr/bin/node ]] || ln -s "$(type -P node)" "$root/usr/bin/node"
  ln -s "$(type -P git)" "$root$(git --exec-path)/git"
  printf '%s\n' root:x:0:0::/tmp:/bin/sh samovar:x:65532:65532::/tmp:/bin/sh >"$root/etc/passwd"

  mkdir "$app"
  cp -r package.json dist "$app"
  node -p 'Object.entries(require("./package-lock.json").packages)
    .filter(([folder, { dev }]) => folder && !dev && fs.existsSync(folder))
    .map(([folder]) => folder).join("\n")' |
    tar -c --exclude='*.map' --exclude='*.d.ts' --exclude='*.md' --hard-dereference -T - | tar -xC "$app"
  chmod +x "$app/dist/cli/main.js"
  ln -s /app/dist/cli/main.js "$root/usr/local/bin/samovar"
  test/cluster/cluster.sh load-image localhost/samovar:test "$root"
}

# It stands for a user's own image: it has no Node, and a program that Samovar's lacks.
tools_image() {
  add_programs "$work/tools" /usr/bin/{sh,sleep,tac}
  test/cluster/cluster.sh load-image localhost/tools:test "$work/tools"
}

nats_image() {
  add_programs "$work/nats" "$(type -P nats-server)"
  ln -s "$(type -P nats-server)" "$work/nats/usr/local/bin/nats-server"
  test/cluster/cluster.sh load-image localhost/nats:test "$work/nats"
}

samovar_image
nats_image
tools_image
