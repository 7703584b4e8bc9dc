name: soarctl
description: Check and test Splunk SOAR playbooks, annotate the findings, and post what a pull request changes.
branding:
  icon: git-pull-request
  color: green

inputs:
  path:
    description: The folder whose playbooks are checked. The diff covers the whole repository.
    default: .
  tests:
    description: The folder whose test files are run, if it holds any. Give '' to run none.
    default: .
  run:
    description: Also run both versions of each changed playbook, and say in the diff what they do differently.
    default: "true"
  comment:
    description: Post the diff as a comment, which needs `pull-requests` write permission. It is in the job summary either way.
    default: "true"
  token:
    description: The token that posts the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build soarctl
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm ci --include=dev

    - name: Describe the change
      if: github.event_name == 'pull_request'
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        RUN: ${{ inputs.run }}
      run: |
        if ! git cat-file -e "$BASE^{commit}" 2> /dev/null; then
          echo "::error::The pull request's base is not in this checkout. Give actions/checkout 'fetch-depth: 0'."
          exit 1
        fi
        options=(--since "$BASE" --format markdown)
        if [ "$RUN" = true ]; then options+=(--run); fi
        # An unreadable playbook is named in the diff, and fails the check below.
        node "$GITHUB_ACTION_PATH/bin/soarctl.js" diff "${options[@]}" > "$RUNNER_TEMP/soarctl-diff.md" || test -s "$RUNNER_TEMP/soarctl-diff.md"
        cat "$RUNNER_TEMP/soarctl-diff.md" >> "$GITHUB_STEP_SUMMARY"

    # A pull request from a fork gets a token that cannot write.
    - name: Post the change
      if: github.event_name == 'pull_request' && inputs.comment == 'true' && github.event.pull_request.head.repo.full_name == github.repository
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        mark='<!-- soarctl diff -->'
        diff="$RUNNER_TEMP/soarctl-diff.md"
        # GitHub refuses a comment of more than 65,536 characters.
        if [ "$(wc -c < "$diff")" -le 65000 ]; then
          echo "$mark"
          cat "$diff"
        else
          echo "$mark"
          grep -m 1 '^## ' "$diff"
          echo "It is too long for a comment. See the [job summary]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID)."
        fi > "$RUNNER_TEMP/soarctl-comment.md"
        issues="repos/$GITHUB_REPOSITORY/issues"
        earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq ".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$mark\"))) | .id" | tail -n 1)
        if [ -n "$earlier" ]; then
          gh api --silent --method PATCH "$issues/comments/$earlier" --field "body=@$RUNNER_TEMP/soarctl-comment.md"
        elif grep -q '^### ' "$diff"; then
          gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/soarctl-comment.md"
        fi

    - name: Check the playbooks
      if: ${{ !cancelled() }}
      shell: bash
      env:
        PLAYBOOKS: ${{ inputs.path }}
      run: node "$GITHUB_ACTION_PATH/bin/soarctl.js" check --format github -- "$PLAYBOOKS"

    - name: Test the playbooks
      if: ${{ !cancelled() && inputs.tests != '' }}
      shell: bash
      env:
        TESTS: ${{ inputs.tests }}
      run: |
        cd "$TESTS"
        git grep --quiet --ignore-case playbook -- '*.test.yaml' '*.test.yml' || exit 0
        cd "$OLDPWD"
        node "$GITHUB_ACTION_PATH/bin/soarctl.js" test --format github -- "$TESTS"
