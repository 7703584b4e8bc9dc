// The bad days of `check --run` that concern children, counts and ids.
import { expect, test } from "vitest";
import { compile } from "../../src/compile/compile.ts";
import { soarJson } from "../../src/playbook/json.ts";
import { Scratch } from "../support/cli.ts";
import { action, child, code, customFunction, format, playbook } from "../support/graphs.ts";

const indented = (...lines: string[]) => lines.map((line) => `    ${line}\n`).join("");
const work = (datapath: string, ...lines: string[]) => code("work", [datapath], [], indented(...lines));
const taking = (names: string[], block: object) =>
  playbook([block], undefined, { coa: { input_spec: names.map((name) => ({ name, contains: [] })) } });
const findHosts = () => child("find", "Find", {});

/** By the words that the finding starts with. */
const CASES: Record<string, (faulty: boolean) => any> = {
  "when each count of scan but clean is 0": (faulty) =>
    playbook([
      action("scan", "file reputation", "scanner", { hash: "0" }),
      work(
        "scan:action_result.summary",
        "for counts in scan_result_item_0:",
        `    if counts and counts["clean"] + counts["bad"] > 0${faulty ? "" : ' and counts["bad"] > 0'}:`,
        '        phantom.debug(counts["clean"] / counts["bad"])',
      ),
    ]),
  "when the output hosts of find has a None among its values": (faulty) =>
    playbook([
      findHosts(),
      work(
        "find:playbook_output:hosts",
        "for host in find_output_hosts_values:",
        `    if ${faulty ? "any(find_output_hosts_values)" : "host"}:`,
        '        phantom.debug(host["name"])',
      ),
    ]),
  "when the output notes of find has a None among its values": (faulty) =>
    playbook([
      findHosts(),
      format("text", "Seen: {0}", ["find:playbook_output:notes.title"], { advanced: { drop_none: !faulty } }),
      customFunction("write", "close_task", { note_content: "text:formatted_data" }),
    ]),
  "when the input artifact_ids is given a number": (faulty) =>
    taking(
      ["artifact_ids"],
      work(
        "playbook_input:artifact_ids",
        `phantom.debug([${faulty ? "one" : "str(one)"}.strip() for one in playbook_input_artifact_ids_values if one])`,
      ),
    ),
  "when find fails": (faulty) =>
    playbook([
      findHosts(),
      work(
        "find:playbook_output:hosts",
        `phantom.debug(", ".join(${faulty ? "" : "filter(None, "}find_output_hosts_values${faulty ? "" : ")"}))`,
      ),
    ]),
};

test.each([true, false])("each kind shows in faulty code alone: %s", (faulty) => {
  const scratch = new Scratch();
  const files = Object.values(CASES).map((make, at) => {
    const made = make(faulty);
    scratch.write(`${at}/Example.json`, soarJson(made));
    scratch.write(`${at}/Example.py`, compile(made).python);
    return `${at}/Example.json`;
  });
  const env = { SOARCTL_HOME: process.env.SOARCTL_HOME as string };
  const { playbooks } = scratch.json(["check", "--run", ...files], { env }).result;
  const said = playbooks.map(({ findings }) =>
    findings.flatMap(({ scenario, message }) => (scenario ? message.split(",")[0] : [])),
  );
  expect(said).toEqual(Object.keys(CASES).map((words) => (faulty ? [words] : [])));
});

test("an action that is named otherwise than its block is given results", () => {
  const scratch = new Scratch();
  const made = playbook([
    action("scan", "file reputation", "scanner", { hash: "0" }),
    work("scan:action_result.summary.verdict", "phantom.debug(scan_summary_verdict[0].lower())"),
  ]);
  const python = compile(made).python.replace('name="scan"', 'name="other"').replace('"scan:action', '"other:action');
  expect(python).toContain('"other:action_result');
  scratch.write("Example.json", soarJson(made));
  scratch.write("Example.py", python);
  const env = { SOARCTL_HOME: process.env.SOARCTL_HOME as string };
  const [{ findings }] = scratch.json(["check", "--run", "Example.json"], { env }).result.playbooks;
  expect(findings.flatMap(({ scenario, message }) => (scenario ? message : []))).toEqual([
    expect.stringMatching(/^when scan fails, it raises AttributeError/),
  ]);
});
