- id: soarctl-check
  name: check SOAR playbooks
  description: Finds faults in the playbooks that a commit touches. Either half of a pair stands for both.
  entry: soarctl hook check
  language: node
  files: \.(json|py)$
  require_serial: true
  # A commit that only deletes one half hands the hook no file.
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: soarctl-layout-only
  name: SOAR playbooks change only in layout
  description: Refuses every commit that changes more than the positions of blocks.
  entry: soarctl hook layout-only
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: soarctl-layout-commit
  name: a commit titled "layout:" changes only layout
  description: Holds a commit whose title starts with "layout:" to its word.
  entry: soarctl hook commit-msg
  language: node
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
