import { expect, test } from "vitest";
import { widthOf } from "../../src/render/lettering.ts";
import { pictureOf } from "../../src/render/picture.ts";
import { svgOf } from "../../src/render/svg.ts";
import { add, blocksIn, edited, firewall, named, remove } from "../diff/versions.ts";
import { fixture, Scratch } from "../support/cli.ts";
import { format } from "../support/graphs.ts";

const MARKUP =
  '<img src=x onerror=alert(1)>"]]</text></script> [a](//b) `` ``` \u001b[2J\u202e\uffff\n# Heading\nclick b0';

function hostile() {
  const scratch = new Scratch();
  scratch.add("a", firewall());
  const graph = edited((copy) => {
    Object.assign(named(copy, "lookup").data.advanced, { customName: MARKUP, note: MARKUP });
    Object.assign(named(copy, "lookup").data.parameters, { [MARKUP]: MARKUP });
    Object.assign(named(copy, "is_bad").data.conditions[0], { customName: MARKUP });
    Object.assign(named(copy, "tally"), { userCode: MARKUP });
    add(copy, { ...format(MARKUP, MARKUP), type: MARKUP }, "tally");
  });
  scratch.write("b.json", JSON.stringify(graph));
  return (...words: string[]) => {
    const { stdout, code } = scratch.run(words);
    expect(code).toBe(0);
    for (const control of ["\u001b", "\u202e"]) expect(stdout).not.toContain(control);
    return stdout;
  };
}

test("markup stays text in SVG and HTML, and control characters reach no terminal", () => {
  const run = hostile();
  expect(run("diff", "a.json", "b.json")).toContain("\\u001b[2J");
  const tagsOf = (page: string) =>
    [...new Set(page.replace(/<script>.*?<\/script>/s, "").match(/(?<=<)[a-z]\w*/g))].sort();
  const svg = run("graph", "b.json");
  expect(tagsOf(svg)).toEqual(["g", "path", "rect", "svg", "text", "title"]);
  expect(svg).not.toContain("\uffff");
  const html = run("diff", "a.json", "b.json", "--format", "html");
  expect(html).toContain("&#60;img src=x");
  expect(tagsOf(html)).not.toContain("img");
  expect(html.match(/<\/script>/g)).toHaveLength(1);
});

test("markup stays text in Mermaid and Markdown", () => {
  const run = hostile();
  const [, , ...lines] = run("graph", "b.json", "--format", "mermaid").trimEnd().split("\n");
  for (const line of lines)
    expect(line.replace("<br>", "")).toMatch(/^ {2}b\d+([[({/]+"[^"<`]*"[\])}/]+| -->(\|"[^"<`]*"\|)? b\d+)$/);

  const markdown = run("diff", "a.json", "b.json", "--format", "markdown");
  const prose = markdown.replace(/^( *)(`{3,})\w+\n[\s\S]*?^\1\2$/gm, "").replace(/\\.|`[^`\n]+`/g, "");
  expect(markdown).toContain("<img");
  expect(prose.replace(/^<!--.*/, "")).not.toMatch(/[<[`]|^# |^click/m);
});

test("a picture of a diff marks what was added, removed and changed", () => {
  const scratch = new Scratch();
  scratch.add("a", firewall());
  scratch.add(
    "b",
    edited((graph) => {
      remove(graph, "close_case");
      add(graph, format("note", "Done"), "summary");
      named(graph, "block_ip").data.connectorConfigs = ["fw_prod"];
    }),
  );
  const { stdout } = scratch.run(["diff", "a.json", "b.json", "--format", "svg"]);
  const marks = [...stdout.matchAll(/<title>([\w ]+).*>(added|removed|changed)</g)].map(
    ([, name, mark]) => `${name} ${mark}`,
  );
  expect(marks).toEqual(["block ip changed", "note added", "close case removed"]);
});

test.each([
  ["where the editor put them", JSON.parse(fixture("playbooks/Phishing_Triage.json"))],
  [
    "all in one place, under long names",
    edited((graph) => {
      for (const block of blocksIn(graph))
        Object.assign(Object.assign(block, { x: 0, y: 0 }).data.advanced, { customName: "W".repeat(90) });
    }),
  ],
])("no text covers other text, with blocks %s", (_, playbook) => {
  const svg = svgOf(pictureOf("test", playbook));
  const boxes = [...svg.matchAll(/<text x="(.*?)" y="(.*?)" font-size="(\d+)"(.*?)>(.*?)</g)].map(
    ([, x, y, size, rest, text]) => {
      const width = widthOf(text.replace(/&#\d+;/g, "x"), Number(size));
      const left = Number(x) - (rest.includes("middle") ? width / 2 : 0);
      return { text, left, right: left + width, top: Number(y) - Number(size), bottom: Number(y) };
    },
  );
  expect(boxes.length).toBeGreaterThan(20);
  const covered = boxes.filter((a) =>
    boxes.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
  );
  expect(covered).toEqual([]);
});
