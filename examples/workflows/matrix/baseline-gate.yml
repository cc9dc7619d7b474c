# Each Python version runs all the tests, and one job judges every leg.
# Use it with ../baseline-gate-publish.yml.
name: baseline-gate
on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
permissions: {}
concurrency: # cancels outdated pull request runs only
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true
jobs:
  tests:
    runs-on: ubuntu-latest
    permissions: {contents: read}
    strategy:
      fail-fast: false # a cancelled leg leaves no report
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: pip install -r requirements.txt
      # Exit code 1 means failing tests, which the gate judges. After any other, the report may be partial.
      - run: python -m pytest --junitxml="out/python-$PYTHON.xml" || [ $? = 1 ]
        env:
          PYTHON: ${{ matrix.python }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: leg-${{ matrix.python }}
          path: out
          overwrite: true
  gate:
    needs: tests
    if: ${{ !cancelled() }} # also when a leg failed, or the status would never arrive
    runs-on: ubuntu-latest
    permissions: {actions: read, contents: read, pull-requests: write, statuses: write}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        continue-on-error: true # the gate names what is missing
        with: {pattern: leg-*, path: out, merge-multiple: true}
      - uses: your-org/baseline-gate@main
