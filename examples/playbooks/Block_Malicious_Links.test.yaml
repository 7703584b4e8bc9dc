# yaml-language-server: $schema=../../schemas/test.schema.json
version: 1
playbook: Block_Malicious_Links.json

given:
  artifacts:
    - { cef: { requestURL: "http://bad.example/login" } }
    - { cef: { requestURL: "https://corp.example/help" } }
  mocks:
    scan_url:
      - { when: { url: "http://bad.example/login" }, summary: { malicious: 7 } }
      - { summary: { malicious: 0 } }

tests:
  - name: blocks only the malicious link once the analyst agrees
    given:
      mocks: { ask_analyst: { answers: ["Yes"] } }
    expect:
      actions:
        block_url: { parameters: [{ url: "http://bad.example/login" }] }
      container: { severity: high }

  - name: blocks nothing on a timeout
    given:
      mocks: { ask_analyst: { timeout: true } }
    expect:
      not_run: [block_url]
