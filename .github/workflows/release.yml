# Builds every package, and keeps each as an artifact of the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    outputs:
      number: ${{ steps.read.outputs.number }}
    steps:
      - uses: actions/checkout@v5
      - id: read
        name: Read the version, and hold the tag to it
        run: |
          number=$(python3 -c 'import tomllib; print(tomllib.load(open("Cargo.toml", "rb"))["workspace"]["package"]["version"])')
          if [[ $GITHUB_REF_TYPE == tag && $GITHUB_REF_NAME != "v$number" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml says $number"
            exit 1
          fi
          echo "number=$number" >> "$GITHUB_OUTPUT"

  sdist:
    needs: version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: python-sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  binaries:
    needs: version
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # The npm and C binaries need the glibc that built them, so the Linux runners are old ones.
        include:
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2022 }
    steps:
      # Line ends in the makefile and its templates must stay as they are.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.11
            3.12
            3.13
            3.14
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup update stable
      - if: runner.os == 'Windows'
        run: choco install make --no-progress

      - name: Build the C archive, and link programs against it
        env:
          NAME: crawlrules-c-${{ needs.version.outputs.number }}-${{ matrix.platform }}
        run: |
          make -f bindings-c/install.mk install PREFIX="build/$NAME"
          mkdir dist
          tar -C build -czf "dist/$NAME.tar.gz" "$NAME"
          cmake -S tests/c/consumer -B build/consumer -DCMAKE_PREFIX_PATH="$PWD/build/$NAME"
          cmake --build build/consumer --config Release
      - name: Build the Node addon, and load it
        run: |
          npm ci --ignore-scripts
          npm run prepare
          node -e 'require("./").classify(200)'

      # Last, because on Linux these build in a container that leaves its own files in target.
      - name: Build the Python wheels
        uses: PyO3/maturin-action@v1
        with:
          manylinux: 2_28
          args: --release --locked --out dist --interpreter 3.11 3.12 3.13 3.14

      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.platform }}
          path: dist/*.whl
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: c-${{ matrix.platform }}
          path: dist/*.tar.gz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.platform }}
          path: bindings-node/prebuilt/*.node
          if-no-files-found: error

  npm:
    needs: binaries
    # npm pack runs `prepare`, which builds this platform's addon again, so the runner is the same.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup update stable
      - uses: actions/download-artifact@v5
        with:
          pattern: addon-*
          merge-multiple: true
          path: bindings-node/prebuilt
      - name: Pack every platform's addon into one tarball
        run: |
          npm ci --ignore-scripts
          npm pack
          for addon in bindings-node/prebuilt/*.node; do
            tar -tzf crawlrules-*.tgz "package/$addon"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: crawlrules-*.tgz
          if-no-files-found: error
