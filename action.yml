name: soarctl
description: Check Splunk SOAR playbooks, annotate the findings, and post what a pull request changes.
branding:
  icon: git-pull-request
  color: green

inputs:
  path:
    description: The folder that holds the playbooks.
    default: .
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
      run: cd "$GITHUB_ACTION_PATH" && npm ci

    - name: Describe the change
      if: github.event_name == 'pull_request'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
      run: |
        # An unreadable playbook is named in the diff, and fails the check below.
        node "$GITHUB_ACTION_PATH/bin/soarctl.js" diff --since "$BASE" --format markdown > "$RUNNER_TEMP/soarctl-diff.md" || test -s "$RUNNER_TEMP/soarctl-diff.md"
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
        { echo "$mark"; head -c 65000 "$RUNNER_TEMP/soarctl-diff.md"; } > "$RUNNER_TEMP/soarctl-comment.md"
        issues="repos/$GITHUB_REPOSITORY/issues"
        earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq ".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$mark\"))) | .id" | tail -n 1)
        if [ -n "$earlier" ]; then
          gh api --silent --method PATCH "$issues/comments/$earlier" --field "body=@$RUNNER_TEMP/soarctl-comment.md"
        else
          gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/soarctl-comment.md"
        fi

    - name: Check the playbooks
      if: ${{ !cancelled() }}
      shell: bash
      env:
        PLAYBOOKS: ${{ inputs.path }}
      run: node "$GITHUB_ACTION_PATH/bin/soarctl.js" check --format github -- "$PLAYBOOKS"
