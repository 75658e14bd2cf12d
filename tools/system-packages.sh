#!/bin/sh
# Installs the Debian packages named, if any is missing. Elsewhere it only lists them.
set -eu

if ! command -v apt-get >/dev/null; then
  echo "Install your system's packages for these, if they are missing: $*" >&2
  exit 0
fi
missing=""
for package in "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
