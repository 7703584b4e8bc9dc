export const DATAPATHS = `## Datapaths

A datapath is how a block reads data. The text before the last colon names a source, and the rest walks its JSON: a dot goes down one level, \`*\` visits each item of a list, and a number picks one. \`NAME\` is a block's function name, not its label. Any other text in the same field is a literal.

| To read | Write |
| --- | --- |
| The event | \`container:severity\`, \`container:custom_fields.FIELD\` |
| Its artifacts | \`artifact:*.cef.sourceAddress\`, \`artifact:*.id\` |
| An input of this playbook | \`playbook_input:INPUT\` |
| An Enterprise Security finding | \`finding:id\`, \`finding:consolidated_findings.FIELD\` |
| An action | \`NAME:action_result.status\`, \`.message\`, \`.summary.KEY\`, \`.data.*.KEY\`, \`.parameter.KEY\` |
| A prompt's first answer | \`NAME:action_result.summary.responses.0\` |
| A custom function | \`NAME:custom_function_result.data.KEY\`, \`.success\` |
| A code block | \`NAME:custom_function:OUTPUT\` |
| A format block | \`NAME:formatted_data\`, or \`NAME:formatted_data.*\` for each \`%%\` repetition |
| A child playbook that is waited for | \`NAME:playbook_output:OUTPUT\` |
| The rows that a filter's branch N kept | \`filtered-data:NAME:condition_N:DATAPATH\`, counting from 1 |
| A custom list, in a comparison | \`custom_list:LIST\` |

- Decisions and api blocks give no data. After a decision, a datapath still has all its rows; to narrow them, use a filter.
- An action, or a custom function's item input, runs once for each row. Paths into one source stay aligned; paths into different sources multiply.
- A code block's output is one value, even if it is a list; \`soarctl block types code\` shows how to run an action for each item. Code blocks, list inputs and child playbooks get whole columns.
- A failed action still calls the next block. Test \`NAME:action_result.status == success\` in a decision.
- A block can read only blocks that ran before it on its own path.
- Templates put values in as they are, so quote or check anything that goes into a query.
`;
