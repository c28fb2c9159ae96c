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
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/robotgate@v0.1.0
