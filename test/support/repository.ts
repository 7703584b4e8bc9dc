// A small repository in which every kind of name is used in every kind of place.
import { soarJson } from "../../src/playbook/json.ts";
import { fixture, Scratch } from "./cli.ts";
import { action, api, child, code, customFunction, decision, playbook } from "./graphs.ts";

const CLASSIC = `"""
Tells the owner.
"""

import phantom.rules as phantom

def on_start(container):
    send_1(container=container)

def send_1(action=None, success=None, container=None, results=None, handle=None):
    phantom.act("send email", parameters=[], assets=['smtp'], name="send_1")
    # call playbook "local/Child", returns the playbook_run_id
    phantom.playbook("local/Child", container=container)

def on_finish(container, summary):
    return
`;

const TIDY = `def tidy(text=None, **kwargs):
    """
    Tidies text.

    Args:
        text (CEF type: url): What to tidy.

    Returns a JSON-serializable object that implements the configured data paths:
        clean (CEF type: url): The tidy text.
    """
    import json
    import phantom.rules as phantom

    outputs = {}
    outputs["clean"] = str(text).strip()
    phantom.debug(f"{text} is {outputs['clean']}")
    assert json.dumps(outputs)
    return outputs
`;

export const childPlaybook = () =>
  playbook(
    [code("look", ["playbook_input:url"], ["seen"], "\n    look__seen = playbook_input_url_values\n\n")],
    undefined,
    {
      coa: {
        playbook_type: "data",
        input_spec: [{ name: "url", description: "", contains: [] }],
        output_spec: [{ name: "verdict", datapaths: ["look:custom_function:seen"], deduplicate: false }],
      },
    },
  );

export function repository(): Scratch {
  const scratch = new Scratch();
  const custom = `
    # phantom.act("scan host", assets=["retired"])
    """phantom.playbook("local/Retired")"""
    for asset in ["smtp", "pager"]:
        phantom.act("send email", parameters=[], assets=[asset], name="tell")
    if container.get("label") == "phishing":
        phantom.add_list(BLOCKED, score_output_verdict_values)
    elif phantom.check_list(list_name=container["name"], value="x")[0]:
        phantom.playbook("local/Gone", container=container)

`;
  scratch.add(
    "Parent",
    playbook(
      [
        customFunction("tidy_1", "tidy", { text: "container:name" }),
        child("score", "Child", { url: ["tidy_1:custom_function_result.data.clean"] }),
        action("mail", "send email", "smtp", { to: "soc@example.com" }),
        code("tell", ["score:playbook_output:verdict"], [], custom),
        api("relabel", { set_label: { label: "phishing" } }),
        decision("is_known", [["known", ["container:name", "in", "custom_list:blocked"]]]),
      ],
      ["start > tidy_1 > score > mail > tell > relabel > is_known.0 > end"],
      { labels: ["phishing"], data: { globalCustomCode: '\nBLOCKED = "blocked"\n' } },
    ),
  );
  scratch.add("Child", childPlaybook());
  scratch.add("Spare", childPlaybook());
  scratch.add(
    "Top",
    playbook([child("all", "Parent", {}), child("theirs", "Child", {}, { playbookRepoName: "vendor" })]),
  );

  const classic = JSON.parse(fixture("classic/Close_Duplicates.json"));
  classic.coa.data.joint.cells.push(
    { type: "coa.Action", assets: [{ asset_name: "smtp", name: "smtp", app_name: "SMTP" }] },
    { type: "coa.CallPlaybook", playbook: "local/Child", name: "Child", block_code: CLASSIC.split("\n\n")[3] },
  );
  scratch.write("Old.json", soarJson(classic));
  scratch.write("Old.py", CLASSIC);
  const ports = { inputs: [{ name: "text", input_type: "item" }], outputs: [{ data_path: "clean" }] };
  scratch.write("custom_functions/tidy.json", soarJson({ custom_function_id: "1", python_version: "3", ...ports }));
  scratch.write("custom_functions/tidy.py", TIDY);
  return scratch;
}
