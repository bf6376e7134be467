name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init --cap-add SYS_PTRACE # some tests use strace
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: ./dev build
      - run: tests/smoke.sh build/sentinel-env python3

  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: MINGW64
          path-type: inherit # for the runner's own Python and Node.js
          pacboy: gcc:p cmake:p ninja:p pkgconf:p libuv:p libyaml:p pcre2:p sqlite3:p openssl:p zlib:p
      - run: cmake -S . -B build -G Ninja && cmake --build build --target sentinel-env
      - run: tests/smoke.sh build/sentinel-env.exe python
