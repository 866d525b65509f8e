#!/bin/bash
# Makes localhost/rust and localhost/node, for a machine that cannot pull the Dockerfile's base images.
# The arguments are the buildah command.
set -euo pipefail
buildah=("$@")
b() { "${buildah[@]}" "$@"; }
if b inspect localhost/node > /dev/null 2>&1; then exit; fi
command -v mmdebstrap || apt-get install -y --no-install-recommends mmdebstrap
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mmdebstrap --variant=minbase --mode=root --dpkgopt='path-exclude=/usr/share/'{doc,man,locale}'/*' \
  bookworm "$work/debian.tar" /etc/apt/sources.list.d/debian.sources

debian() {
  local container trusted=/usr/local/share/host-certificates.crt
  container=$(b from scratch)
  b add --quiet "$container" "$work/debian.tar" /
  b copy --quiet "$container" /etc/ssl/certs/ca-certificates.crt $trusted
  b config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    --env CARGO_HTTP_CAINFO=$trusted --env NODE_EXTRA_CA_CERTS=$trusted "$container"
  echo "$container"
}

rust=$(debian)
b run --isolation chroot "$rust" -- sh -c 'apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev'
for part in bin lib; do b copy "$rust" "$(rustc --print sysroot)/$part" /usr/local/$part; done
# What is tested is the image, not its speed, and optimising takes ten minutes.
b config --env CARGO_PROFILE_RELEASE_OPT_LEVEL=0 "$rust"
b commit --rm "$rust" localhost/rust

node=$(debian)
b copy "$node" "$(node --print process.execPath)" /usr/local/bin/node
for tool in npm corepack; do b copy "$node" "$(npm root --global)/$tool" /usr/local/lib/node_modules/$tool; done
b run --isolation chroot "$node" -- sh -c 'cd /usr/local/bin && modules=../lib/node_modules &&
  ln -s $modules/npm/bin/npm-cli.js npm && ln -s $modules/npm/bin/npx-cli.js npx && ln -s $modules/corepack/dist/corepack.js corepack'
b commit --rm "$node" localhost/node
