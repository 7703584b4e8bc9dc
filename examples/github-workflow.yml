# Save as .github/workflows/playbooks.yml, and replace OWNER with where your copy of soarctl lives.
name: Playbooks

on:
  push:
    branches: [main]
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
      - uses: OWNER/soarctl@main
