#!/usr/bin/env bash
# Usage: package.sh BINARY TARGET. Writes the release archive and its checksum into this folder.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

archive="robotgate-$2.tar.gz"
tar -czf "$archive" -C "$(dirname "$1")" "$(basename "$1")" -C "$root" README.md LICENSE-MIT LICENSE-APACHE
echo "$(sha256 <"$archive")  $archive" >"$archive.sha256"
