name: Test and build installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install system packages (Linux)
        if: runner.os == 'Linux'
        run: scripts/system-packages dev
      - name: Install NSIS (Windows)
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Install Samewise
        run: python -m pip install --constraint constraints.txt --editable ".[dev,packaging]"

      - name: Test
        # The PostgreSQL tests insist on a server only where CI is set, and only the Linux runner is given one.
        run: |
          if [ "$RUNNER_OS" != Linux ]; then unset CI; fi
          python -m pytest

      - name: Load the certificate (Windows)
        if: runner.os == 'Windows'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE_BASE64 }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/signing.pfx"
            echo "WINDOWS_CERTIFICATE=$RUNNER_TEMP/signing.pfx" >> "$GITHUB_ENV"
          fi
      - name: Load the certificate (macOS)
        if: runner.os == 'macOS'
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE_BASE64 }}
          PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            keychain="$RUNNER_TEMP/signing.keychain-db"
            echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/signing.p12"
            security create-keychain -p "$PASSWORD" "$keychain"
            security set-keychain-settings -lut 7200 "$keychain"
            security unlock-keychain -p "$PASSWORD" "$keychain"
            security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
            security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain"
            security list-keychains -d user -s "$keychain"
          fi

      - name: Build
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          APPLE_IDENTITY: ${{ secrets.APPLE_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: python packaging/build.py

      - name: Install and self-test (Linux)
        if: runner.os == 'Linux'
        run: |
          tar -xf dist/Samewise-*.tar.xz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/Samewise/install"
          xvfb-run -a "$HOME/.local/bin/samewise" --self-test
      - name: Install, upgrade, self-test and uninstall (Windows)
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $installer = (Get-Item dist/Samewise-*.exe).FullName
          $folder = "$env:LOCALAPPDATA\Programs\Samewise"
          Start-Process $installer /S -Wait
          Start-Process $installer /S -Wait
          & "$folder\samewise.exe" --self-test
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path "$folder\samewise.exe") { throw "The uninstaller left the program behind." }
      - name: Install and self-test (macOS)
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/Samewise-*.dmg -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Samewise.app" "$HOME/Applications/Samewise.app"
          "$HOME/Applications/Samewise.app/Contents/MacOS/samewise" --self-test

      - uses: actions/upload-artifact@v6
        with:
          name: Samewise-${{ runner.os }}
          path: dist/Samewise-*
          if-no-files-found: error
