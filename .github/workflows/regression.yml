name: Regression

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  regression:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ridgebench
          key: datasets-${{ hashFiles('config/datasets.yaml') }}
      - run: make lint test
      - name: Reproduce the tutorials
        if: ${{ !cancelled() }}
        run: make ARGS="--config 'require=[housing, parse, a1a, wine, davis]'"
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('results/summary.md') != '' }}
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            results/
            logs/

  oldest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ridgebench
          key: datasets-${{ hashFiles('config/datasets.yaml') }}
      - name: Test and reproduce on the lowest versions allowed
        run: .ci/oldest --config 'require=[housing, parse, a1a, wine, davis]'
