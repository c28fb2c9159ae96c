#!/usr/bin/env bash
# Finds this version's binary: on PATH, else in its release, else by building it.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

use_if_matching() {
  if [[ "$("$1" --version 2>/dev/null)" == "robotgate $(version)" ]]; then
    echo "binary=$1" >>"$GITHUB_OUTPUT"
    exit 0
  fi
}

download() {
  curl --silent --fail --location --retry 2 --max-time 120 --output "$1" "$releases/v$(version)/$1"
}

use_if_matching "$(command -v robotgate || true)"

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac
archive="robotgate-$target.tar.gz"
releases=${ROBOTGATE_RELEASES:-${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}}

# Outside the checkout, whose Cargo and toolchain settings a pull request can change.
cd "$(mktemp -d "$RUNNER_TEMP/robotgate.XXXXXX")"
if [[ -n "$target" && -n "$releases" ]] && download "$archive"; then
  download "$archive.sha256" || fail "$archive has no SHA-256 checksum to verify it by"
  [[ "$(sha256 <"$archive")" == "$(cut -c 1-64 "$archive.sha256")" ]] || fail "$archive does not match its SHA-256 checksum"
  tar -xzf "$archive"
  use_if_matching "$PWD/robotgate"
fi

echo "No release of robotgate $(version) runs here, so it is built from source."
command -v cargo >/dev/null || fail "building robotgate needs Rust: install it in an earlier step"
cargo install --locked --quiet --path "$root" --root . --target-dir target
use_if_matching "$PWD/bin/robotgate"
fail "the binary that was built does not run"
