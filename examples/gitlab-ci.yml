# Checks and tests the playbooks, and links each merge request to what it changes.
# Set the CI variable SOARCTL_GIT_URL to where your copy of soarctl lives.
playbooks:
  image: node:lts
  variables:
    GIT_DEPTH: "0" # `diff --since` and `push` read the history
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - npm install --allow-git=all --prefix /tmp/soarctl "git+${SOARCTL_GIT_URL:?is not set}"
    - export PATH="/tmp/soarctl/node_modules/.bin:$PATH"
  script:
    - soarctl diff --since "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}" --run --out playbook-diff.html || true
    - soarctl check --format gitlab > code-quality.json || true
    - soarctl check
    - if git grep --quiet --ignore-case playbook -- '*.test.yaml' '*.test.yml'; then soarctl test --format junit > tests.xml; fi
  artifacts:
    when: always
    expose_as: Playbook diff
    paths: [playbook-diff.html]
    reports:
      codequality: code-quality.json
      junit: tests.xml
