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
  sandbox:
    name: Lint, types and every suite, on the sandbox
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      HEADWATER_TEST_CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  materialize:
    name: The client's suites, on Materialize's emulator
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      HEADWATER_TEST_CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: scripts/install-tools
      - run: docker compose up --detach --wait
      - run: npm test
        env:
          HEADWATER_TEST_URL: postgres://materialize@127.0.0.1:6875/materialize
          HEADWATER_TEST_SYSTEM_URL: postgres://mz_system@127.0.0.1:6877/materialize
          HEADWATER_TEST_RESTART: docker compose restart materialize
          HEADWATER_TEST_POSTGRES: postgres://postgres@127.0.0.1:15432/postgres
          HEADWATER_TEST_MYSQL: mysql://root@127.0.0.1:13306
          HEADWATER_TEST_KAFKA: 127.0.0.1:19092
          HEADWATER_TEST_REGISTRY: http://127.0.0.1:18081
      - if: failure()
        run: docker compose logs --tail 200 materialize
