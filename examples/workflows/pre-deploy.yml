# Judges the built file against what is live, deploys, and then verifies what the site serves.
# The policy names the built file as `robots`, and the production address as `site`.
name: Deploy

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: make build
      - name: What this deploy will change
        uses: OWNER/robotgate@v0.1.0 # zizmor: ignore[unpinned-uses] pin the commit once OWNER is filled in
        with:
          base: live
      - run: make deploy
      - name: What crawlers get now
        uses: OWNER/robotgate@v0.1.0 # zizmor: ignore[unpinned-uses] pin the commit once OWNER is filled in
        with:
          wait: 5m
          base: none
