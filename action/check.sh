#!/usr/bin/env bash
# Turns the action's inputs into one `robotgate check`, which reports in full before it fails.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

# Stands unless the check gets far enough to give its own.
echo "outcome=error" >>"$GITHUB_OUTPUT"
arguments=(check --github-step)
reports=$(mktemp -d "$RUNNER_TEMP/robotgate.XXXXXX")

# Joined by `=`, so that no value is taken for an option.
option() {
  [[ -z "$2" ]] || arguments+=("--$1=${2%$'\n'}")
}

each() {
  local value
  while read -r value; do option "$1" "$value"; done <<<"${2//,/$'\n'}"
}

switch() {
  case "$2" in
    true) arguments+=("--$1") ;;
    false | "") ;;
    *) fail "the input '$1' must be true or false" ;;
  esac
}

report() {
  local path=${2:-$reports/robotgate.$3}
  [[ "$path" != *[$'\r\n']* ]] || fail "the input '$1' must be one line"
  option report "$1=$path"
  echo "$1=$path" >>"$GITHUB_OUTPUT"
}

option policy "$INPUT_POLICY"
option robots "$INPUT_ROBOTS"
option site "$INPUT_SITE"
option wait "$INPUT_WAIT"
[[ "$INPUT_BASE" == none ]] || option base "${INPUT_BASE:-auto}"
each target "$INPUT_TARGET"
each preset "$INPUT_PRESET"
each fetch-as "$INPUT_FETCH_AS"
switch live "$INPUT_LIVE"
switch comment "$INPUT_COMMENT"
report junit "$INPUT_JUNIT" xml
report sarif "$INPUT_SARIF" sarif
report json "$INPUT_JSON" json
report markdown "$INPUT_MARKDOWN" md
report html "$INPUT_HTML" html

exec "$ROBOTGATE" "${arguments[@]}"
