import { expect, test } from "vitest";
import { unsoundSpl } from "../../src/lint/rules/unsound-spl.ts";
import { Graph } from "../../src/playbook/graph.ts";
import { action, format, playbook } from "../support/graphs.ts";

function reports(parameters: object, template = "", connector = "Splunk") {
  const blocks = [format("spl", template), action("search", "run query", connector, parameters)];
  return [...unsoundSpl.check({ graph: new Graph(playbook(blocks)) } as any)];
}

test.each([
  [{ command: "search", query: "index=main | DELETE" }, "", "runs delete", undefined],
  [{ command: "", query: "index=main (a OR b" }, "", "never closed", false],
  [{ query: { template: 'user="{0} | head 1', parameters: ["container:name"] } }, "", "never closed", true],
  [{ command: "tstats", query: "spl:formatted_data" }, "count | `tidy({0}) | head 1", "never closed", true],
])("%j is reported", (parameters, template, words, uncertain) => {
  const [report, ...others] = reports(parameters, template);
  expect([report.message, report.uncertain, others]).toEqual([expect.stringContaining(words), uncertain, []]);
});

test("sound queries, unknown ones and other apps' draw nothing", () => {
  expect(
    reports({ command: "| inputlookup", query: "spl:formatted_data.*" }, 'a | search b IN (\n%%\n"{0}"\n%%\n) | {1}'),
  ).toEqual([]);
  expect(reports({ command: "savedsearch", query: '"Delete old hosts"' })).toEqual([]);
  expect(reports({ query: "artifact:*.cef.query" })).toEqual([]);
  expect(reports({ query: "(|(cn=a)(cn=b))" }, "", "AD LDAP")).toEqual([]);
});
