// What someone who writes a block's Python cannot guess.
import { code, tableText } from "./tables.ts";

/** A test holds these against the compiler. */
export const INPUT_VARIABLES: [input: string, variable: string][] = [
  ["container:name", "name_value"],
  ["artifact:*.cef.sourceAddress", "container_artifact_cef_item_0"],
  ["artifact:*.id", "container_artifact_header_item_1"],
  ["playbook_input:url", "playbook_input_url_values"],
  ["scan:action_result.data.*.score", "scan_result_item_0"],
  ["scan:action_result.summary.total", "scan_summary_total"],
  ["scan:action_result.status", "scan_result_item_2"],
  ["clean:custom_function_result.data.url", "clean_data_url"],
  ["child:playbook_output:verdict", "child_output_verdict_values"],
  ["report:formatted_data", "report"],
  ["hosts:custom_function:names", "hosts__names"],
];

export const CODE_NOTES = `
The editor names the variable of each input. A number at its end counts the block's inputs from the same source, from 0. The container's fields, a format block's text and a code block's output are single values, and the others are lists, with None for a row that lacks the field. For other inputs, \`soarctl show PLAYBOOK --block NAME\` has the names.

${tableText(
  ["Input", "Variable"],
  INPUT_VARIABLES.map((row) => row.map(code)),
)}
An output is one value, even if it is a list. To run an action once for each item, give it the list as a parameter, and rebuild \`parameters\` in the action's own \`code\`:

\`\`\`yaml
type: action
action: get device
asset: edr
parameters: { hostname: "hosts:custom_function:names" }
code: |
  parameters = [{"hostname": name} for name in hosts__names or []]
\`\`\`
`;
