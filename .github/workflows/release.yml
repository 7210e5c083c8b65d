name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The same on every system, so built once.
  wasm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup default 1.95
      - run: cargo xtask site
      - run: cargo xtask npm
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: release-npm
          path: target/npm/*.tgz

  archive:
    needs: wasm
    strategy:
      matrix:
        # The older Ubuntu, so that the program runs with an older glibc.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: dist
      - run: rustup default 1.95
      - run: cargo xtask dist
        env:
          CLPORT_DIST: dist
      - run: target/release/clport check kernels/saxpy.toml --on sim
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.os }}
          path: target/dist/*.tar.gz

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
