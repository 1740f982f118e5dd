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
      - name: Run the slow checks
        if: runner.os == 'Linux'
        run: npm test -- slow
      - name: Install from a tarball and from git
        if: runner.os == 'Linux'
        run: npm run test:install
      - name: Build the installers
        run: npm run dist -- --config.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Install the deb
        if: runner.os == 'Linux'
        run: |
          # As on a user's Ubuntu, so that the deb's own AppArmor profile is what lets the sandbox start.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=1
          sudo apt-get install --yes ./release/Reverie-*.deb
          echo 'APP=/opt/Reverie/reverie-desktop' >> "$GITHUB_ENV"
          echo 'RESOURCES=/opt/Reverie/resources' >> "$GITHUB_ENV"
      - name: Install the dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach release/Reverie-*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/dmg"
          ditto "$RUNNER_TEMP/dmg/Reverie.app" /Applications/Reverie.app
          echo 'APP=/Applications/Reverie.app/Contents/MacOS/Reverie' >> "$GITHUB_ENV"
          echo 'RESOURCES=/Applications/Reverie.app/Contents/Resources' >> "$GITHUB_ENV"
      - name: Run the Windows installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\Reverie"
          Start-Process -Wait (Get-Item release\Reverie-*.exe).FullName -ArgumentList '/S', "/D=$folder"
          "APP=$folder\Reverie.exe", "RESOURCES=$folder\resources" >> $env:GITHUB_ENV
      - name: Self-test the installed app
        env:
          REVERIE_HOME: ${{ runner.temp }}/reverie-home
        run: |
          display=(env)
          if [ "$RUNNER_OS" = Linux ]; then display=(xvfb-run --auto-servernum); fi
          reverie() { ELECTRON_RUN_AS_NODE=1 "${display[@]}" "$APP" "$RESOURCES/app.asar/dist/node/cli.js" "$@"; }
          reverie memory init --model light
          reverie app --self-test
          reverie doctor
      - name: Use the installed app's command line
        run: node electron/tooling/pack/prove-app.ts "$APP" "$RESOURCES"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('release/Reverie-*') != '' }}
        with:
          name: installers-${{ runner.os }}
          path: release/Reverie-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
