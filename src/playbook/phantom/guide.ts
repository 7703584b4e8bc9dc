export const PHANTOM_GUIDE = `# Python in a playbook

SOAR runs a playbook's \`.py\`, which is generated from its graph. Put Python in a block's \`code\`; anything else in the file is lost at the next save. \`phantom\`, \`json\`, \`datetime\` and \`timedelta\` are imported, and \`container\` is the event as a dict. This page follows saved playbooks, and was not tried on a live instance.

## In a code block

- The inputs are fetched into variables above your code. A datapath with rows becomes a list.
- Set each output as \`NAME__OUTPUT\`. It must be something that \`json.dumps\` takes.
- A \`return\` skips both the saving of outputs and the blocks that follow.
- Blocks of one run may run in different processes, so pass data by outputs, not by globals or files.
- SOAR 7 runs Python 3.13 or 3.9; 5.3 to 6.4 run 3.9.

## Reading

| Call | Gives |
| --- | --- |
| \`phantom.collect2(container=container, datapath=[...], scope="all")\` | A list of rows, with a cell for each datapath. Keep to one source in a call. |
| \`phantom.get_format_data(name="NAME")\` | A format block's text |
| \`json.loads(phantom.get_run_data(key="NAME:OUTPUT"))\` | A code block's output |
| \`phantom.get_container(id)\` | An event, fetched afresh |
| \`phantom.get_list(list_name=...)\` | \`(ok, message, rows)\` |
| \`phantom.vault_info(vault_id=..., container_id=...)\` | \`(ok, message, files)\` |
| \`phantom.requests.get(phantom.build_phantom_rest_url("container", id))\` | A REST response from this instance |

## Changing the event

| Call | Note |
| --- | --- |
| \`phantom.comment(container=container, comment=...)\` | |
| \`phantom.add_note(container=container, note_type="general", title=..., content=..., note_format="markdown")\` | Without \`note_format\` the content is HTML. |
| \`phantom.set_severity\`, \`set_status\`, \`set_sensitivity\`, \`set_label\` | Each takes \`container\` and the value, as \`severity=\` and so on. |
| \`phantom.add_tags(container=container, tags=...)\` | |
| \`phantom.add_artifact(container=container, raw_data={}, cef_data=..., label=..., name=..., severity=..., run_automation=False)\` | Gives \`(ok, message, id)\`. |
| \`phantom.pin(container=container, message=..., data=...)\` | Gives \`(ok, message, id)\`. |
| \`phantom.add_list(list_name=..., values=...)\` | Appends a row to a custom list. |
| \`phantom.debug(text)\`, \`phantom.error(text)\` | Write to the run's log. Never log a secret. |

## What blocks generate

Use a block for these, so that the graph shows them and joins can wait for them. A custom function cannot call \`act\`.

| Call | Block | Returns |
| --- | --- | --- |
| \`phantom.act\` | action | At once; its \`callback\` runs when the action ends, even in failure. |
| \`phantom.custom_function\`, \`phantom.prompt2\` | custom_function, prompt | The same way |
| \`phantom.playbook\` | playbook | The child's run id |
| \`phantom.condition\` | filter | The matching artifacts and results |
| \`phantom.decision\` | decision | True or False |
| \`phantom.format\` | format | The text |
| \`phantom.completed\` | a join | Whether the named blocks have all finished |
`;
