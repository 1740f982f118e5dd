name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - uses: actions/cache@v4
        with:
          path: ~/.cache/reverie
          key: models-${{ runner.os }}-${{ hashFiles('electron/testing/models.ts', 'electron/adapters/hub/**') }}
      - run: npm run build
      - name: Download Electron, so that the specs run in it
        run: node node_modules/electron/install.js
      - name: Test on a virtual display
        if: runner.os == 'Linux'
        run: |
          # Ubuntu denies Chromium's sandbox the namespaces that it needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum npm test
      - name: Test
        if: runner.os != 'Linux'
        run: npm test
      - name: Install from a tarball and from git
        if: runner.os == 'Linux'
        run: npm run test:install
      - name: Build the installers
        run: npm run dist -- --config.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: release/Reverie-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
