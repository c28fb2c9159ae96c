# shellcheck shell=bash
# What the scripts that make a release archive and that install it must agree on.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

version() {
  sed -n 's/^version = "\(.*\)".*/\1/p' "$root/Cargo.toml" | head -n 1
}

# Reads standard input. macOS has shasum, and Linux and Windows sha256sum.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

fail() {
  echo "::error title=robotgate::$1"
  exit 2
}
