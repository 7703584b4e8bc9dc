# Those that run before a commit name no stage, because pre-commit 3.2 renamed the stages and each version refuses or warns of the other names.
- id: soarctl-check
  name: check SOAR playbooks
  description: Finds faults in the playbooks that a commit touches. Either half of a pair stands for both.
  entry: soarctl hook check
  language: node
  files: \.(json|py)$
  require_serial: true
  # A commit that only deletes one half hands the hook no file.
  always_run: true

- id: soarctl-layout-only
  name: SOAR playbooks change only in layout
  description: Refuses every commit that changes more than the positions of blocks.
  entry: soarctl hook layout-only
  language: node
  pass_filenames: false
  always_run: true

- id: soarctl-layout-commit
  name: a commit titled "layout:" changes only layout
  description: Holds a commit whose title starts with "layout:" to its word.
  entry: soarctl hook commit-msg
  language: node
  always_run: true
  stages: [commit-msg]

- id: soarctl-test
  name: test SOAR playbooks
  description: Runs the tests of the playbooks that a commit touches, and of those that call them.
  entry: soarctl hook test
  language: node
  files: \.(json|py|ya?ml)$
  require_serial: true
  always_run: true
