# A tag vX.Y.Z becomes a release, with the archives that action/install.sh downloads.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # An older image, since a binary needs the glibc that it was built on.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: |
          source action/common.sh
          [[ "$GITHUB_REF_NAME" == "v$(version)" ]] || fail "the tag is not the version in Cargo.toml"
          rustup target add "$TARGET"
          cargo build --release --locked --target "$TARGET"
          bash action/package.sh "target/$TARGET/release/robotgate$SUFFIX" "$TARGET"
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.target }}
          path: robotgate-*.tar.gz*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      actions: read # for the archives
      contents: write # for the release
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - run: |
          gh run download "$GITHUB_RUN_ID" --dir archives
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." archives/*/*
