// The reference for scenarios and tests, made from their schemas.
import { fieldTable, tableText } from "../author/reference/tables.ts";
import { writeYaml } from "../author/yaml.ts";
import { hint } from "../platform/hint.ts";
import { answer, httpMock, scenario } from "../run/scenario.ts";
import { MATCHERS } from "./match.ts";
import { expectation, type TestCase } from "./schema.ts";

const EXAMPLE: TestCase = {
  name: "blocks the link once the analyst agrees",
  given: {
    artifacts: [{ cef: { requestURL: "http://bad.example/", destinationDnsDomain: "bad.example" } }],
    mocks: { score_links: { outputs: { verdict: ["malicious"] } }, ask_analyst: { answers: ["Yes"] } },
  },
  expect: { ran: ["ask_analyst"], actions: { block_url: { parameters: [{ url: { $contains: "bad.example" } }] } } },
};

export const testReference = () => hint`## Tests and scenarios

A test is \`{name, given, expect}\`, and its \`given\` is a scenario. \`soarctl test PLAYBOOK --save TESTS\` saves a list of tests, and runs them. \`soarctl run PLAYBOOK --scenario JSON\`, with \`--json\`, shows the fields that a test can expect.

\`\`\`yaml
${writeYaml({ tests: [EXAMPLE] }, { isCompact: true }).replace(/^tests:\n|^ {2}/gm, "")}\`\`\`

### A scenario

Every field is optional.

${fieldTable(scenario.shape)}
### A mock

A mock is one answer, or a list in which each call takes the first unused one that fits, and the last repeats. With no mock, an action succeeds with no data, a prompt times out, and a child playbook or custom function runs if the repository holds it.

${fieldTable(answer.shape)}
An item of \`http\` has ${Object.keys(httpMock.shape).join(", ")}.

### What a test can expect

${fieldTable(expectation.shape)}
Under a name in \`actions\`, \`prompts\` or \`callees\`, \`calls\` is the number of calls, \`parameters\` lists the parameters of all of them, and any other field must hold for each. An uncaught exception fails a test that does not expect it.

### How values match

A mapping needs at least the keys given, and a list just these items in this order. Types count, and \`null\` also matches an absent key. At any depth, \`{MATCHER: x}\` matches more loosely:

${tableText(
  ["Matcher", "It matches"],
  MATCHERS.map(([name, meaning]) => [`\`${name}\``, meaning]),
)}`;
