name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    # Later Ubuntus forbid the user namespaces that the sandbox needs.
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      # The oldest Node that the launcher serves, so that its fetch of Node 24 is tried too.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: .ci/run
