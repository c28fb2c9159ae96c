# Fails a pull request that breaks the robots.txt policy, and says why in one comment.
name: robots.txt

on: pull_request

permissions: {}

jobs:
  robotgate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: OWNER/robotgate@v0.1.0 # zizmor: ignore[unpinned-uses] pin the commit once OWNER is filled in
