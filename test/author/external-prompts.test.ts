import { expect, test } from "vitest";
import { describePlaybook } from "../../src/author/spec/describe.ts";
import { compile } from "../../src/compile/compile.ts";
import { findingsFor } from "../../src/project/findings.ts";
import { pictureOf } from "../../src/render/picture.ts";
import { payloadOf } from "./random-edits.ts";
import { built, edited, flowOf, node, nodesOf } from "./samples.ts";

const pair = () =>
  built(`
soar: 6.3
start: first
blocks:
  first: {type: format, template: x, next: ask}
  ask: {type: prompt, user: launching_user, message: Hello, sent_by: mail, next: end}
  mail:
    {type: action, action: send email, asset: smtp, app: SMTP, app_id: smtp-app, action_type: generic,
     parameters: {body: "ask:action_result.parameter.secure_link"}}
`);
const sendersOf = (result: any, name: string) =>
  node(result, name).data.nestedNodeChildren.map((id) => result.playbook.coa.data.nodes[id].data.functionName);

test("a spec names the senders, so they survive new ids", async () => {
  const { playbook } = edited(pair(), { op: "remove", name: "first", reconnect: true });
  const spec = describePlaybook(playbook, compile(playbook).state);
  expect(JSON.stringify(spec)).not.toContain("extra");
  const rebuilt = built(JSON.stringify(spec));
  expect(rebuilt.python).toBe(compile(playbook).python);
  expect(rebuilt.python).toMatch(/def ask_dispatch_callback[^@]*mail\(container=container\)/);
  expect(await findingsFor(rebuilt)).toEqual([]);
});

test("removing a sender unlinks it, and removing the prompt takes its senders along", () => {
  expect(sendersOf(edited(pair(), { op: "remove", name: "mail" }), "ask")).toEqual([]);
  expect(nodesOf(edited(pair(), { op: "remove", name: "ask" }))).toHaveLength(3);
});

test("a prompt is copied with its senders, and a sender without its prompt", () => {
  const both = edited(pair(), { op: "paste", payload: payloadOf(pair(), "ask"), after: "first" });
  expect([sendersOf(both, "ask"), sendersOf(both, "ask_1")]).toEqual([["mail"], ["mail_1"]]);
  expect(flowOf(both).join()).not.toContain(">mail");
  expect(node(edited(pair(), { op: "paste", payload: payloadOf(pair(), "mail") }), "mail_1").data).not.toHaveProperty(
    "nestedNodeParent",
  );
});

test("a picture joins the prompt to its senders", () => {
  const { arrows } = pictureOf("P", pair().playbook);
  expect(arrows.map(({ from, to, label }) => `${from.name} ${label} ${to.name}`)).toContain("ask sent by mail");
});
