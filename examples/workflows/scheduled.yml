# Catches what changes with no commit: a CDN setting, a firewall rule, a plugin.
name: Live robots.txt

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  robotgate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: OWNER/robotgate@v0.1.0 # zizmor: ignore[unpinned-uses] pin the commit once OWNER is filled in
        with:
          live: true
          base: none
          fetch-as: Googlebot
