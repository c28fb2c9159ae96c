name: robotgate
description: Fails when robots.txt leaks staging rules, lets AI crawlers in, or breaks your policy
branding:
  icon: shield
  color: blue

inputs:
  policy:
    description: The policy file. By default robotgate.yml, if there is one.
  target:
    description: Keep to these targets, one a line or parted by commas.
  robots:
    description: Judge this file in place of the target's `robots`.
  preset:
    description: Also demand these presets, one a line or parted by commas.
  live:
    description: Fetch each target's `site`, and judge its `pages` too.
    default: "false"
  site:
    description: Fetch this preview in place of the target's `site`.
  base:
    description: A git revision, a file, a URL, `live`, `auto`, or `none` for no regression guard.
    default: auto
  wait:
    description: Poll for this long, such as `5m`, until the live file is the target's `robots` file.
  fetch-as:
    description: Fetch again with the User-Agent of each of these crawlers, and compare.
  headers:
    description: "`Name: value` lines for a protected preview. They go only to an address in these inputs."
  basic-auth:
    description: "`user:password` for a protected preview. It goes only to an address in these inputs."
  comment:
    description: Keep one comment on the pull request up to date.
    default: "true"
  token:
    description: For the comment, and for fetching the base commit.
    default: ${{ github.token }}
  junit:
    description: Where to write the JUnit report. By default, in the runner's temporary folder.
  sarif:
    description: Where to write the SARIF report. By default, in the runner's temporary folder.
  json:
    description: Where to write the JSON report. By default, in the runner's temporary folder.
  markdown:
    description: Where to write the Markdown report. By default, in the runner's temporary folder.
  html:
    description: Where to write the HTML report. By default, in the runner's temporary folder.

outputs:
  outcome:
    description: "`pass`, `fail`, or `error` for could not verify."
    value: ${{ steps.check.outputs.outcome }}
  passed:
    description: How many checks hold.
    value: ${{ steps.check.outputs.passed }}
  failures:
    description: How many checks do not hold.
    value: ${{ steps.check.outputs.failures }}
  errors:
    description: How many checks could not be made.
    value: ${{ steps.check.outputs.errors }}
  skipped:
    description: How many checks were skipped.
    value: ${{ steps.check.outputs.skipped }}
  warnings:
    description: How many warnings there are.
    value: ${{ steps.check.outputs.warnings }}
  changes:
    description: How many verdict changes there are since the base.
    value: ${{ steps.check.outputs.changes }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.check.outputs.junit }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.json }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.check.outputs.markdown }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.check.outputs.html }}

runs:
  using: composite
  steps:
    # A step of its own, so that no build script sees a secret.
    - name: Get robotgate
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - name: Check robots.txt
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
      env:
        ROBOTGATE: ${{ steps.install.outputs.binary }}
        ROBOTGATE_HEADERS: ${{ inputs.headers }}
        ROBOTGATE_BASIC_AUTH: ${{ inputs.basic-auth }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_ROBOTS: ${{ inputs.robots }}
        INPUT_PRESET: ${{ inputs.preset }}
        INPUT_LIVE: ${{ inputs.live }}
        INPUT_SITE: ${{ inputs.site }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_FETCH_AS: ${{ inputs.fetch-as }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_JSON: ${{ inputs.json }}
        INPUT_MARKDOWN: ${{ inputs.markdown }}
        INPUT_HTML: ${{ inputs.html }}
