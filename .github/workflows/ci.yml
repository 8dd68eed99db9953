name: CI

on:
  push:
    branches: [main]
    tags: ["locust-lgmd-v*", "barlow-ds-v*", "flynn-lidar-v*"]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    if: github.ref_type != 'tag'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
        package: [shared, locust-lgmd, barlow-ds, flynn-lidar]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install OSMesa, for the check against MuJoCo's renderer
        if: matrix.package == 'flynn-lidar'
        run: sudo apt-get update && sudo apt-get install -y libosmesa6
      - run: python start.py nox -s "tests-${{ matrix.python }}(${{ matrix.package }})"

  checks:
    if: github.ref_type != 'tag'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        session: [lint, types, docs, demo, installs, "paper -- --quick"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: matrix.session == 'lint'
        uses: docker://rhysd/actionlint:1.7.7
      - run: python start.py nox -s ${{ matrix.session }}

  build:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the tagged package alone
        run: python start.py nox -s build -- "$TAG"
      - name: Test it, and try its wheel
        run: python start.py nox -s "tests-3.11(${TAG%-v*})" "installs(${TAG%-v*}-wheel)"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ github.ref_name }}
          path: dist/
