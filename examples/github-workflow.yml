# Checks and tests the playbooks, and says on each pull request what it changes.
# Set the repository variable SOARCTL_GIT_URL to where your copy of soarctl lives.
name: Playbooks

on:
  push:
    branches: ["main"]
  pull_request:

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `diff --since` and `push` read the history
      - name: Fetch soarctl
        env:
          SOARCTL_GIT_URL: ${{ vars.SOARCTL_GIT_URL }}
        run: git clone --quiet --depth 1 -- "${SOARCTL_GIT_URL:?is not set}" .soarctl-action
      - uses: ./.soarctl-action
