// Playbooks to compare and merge, and seeded edits of them.
import fc from "fast-check";
import { compile } from "../../src/compile/compile.ts";
import { sealedPair } from "../../src/compile/pair.ts";
import { edgeBetween, renameBlocks, renumberBlocks } from "../../src/refactor/rename.ts";
import { fixture } from "../support/cli.ts";
import { action, api, code, decision, format, playbook } from "../support/graphs.ts";

export const RUNS = { seed: 20270102, numRuns: 150 };

export const firewall = () =>
  playbook(
    [
      action("lookup", "ip reputation", "intel", { ip: "artifact:*.cef.sourceAddress", depth: "2" }),
      decision("is_bad", [["bad", ["lookup:action_result.summary.score", ">", "80"]], ["fine"]]),
      action("block_ip", "block ip", "fw_test", { ip: "lookup:action_result.parameter.ip" }),
      code(
        "tally",
        ["block_ip:action_result.status"],
        ["total"],
        "    a = 1\n\n    b = 2\n\n    tally__total = a + b\n",
      ),
      format("summary", "Blocked {0}", ["tally:custom_function:total"]),
      api("close_case", { set_status: { status: "closed" } }),
    ],
    ["start > lookup > is_bad.0 > block_ip > tally > summary > close_case > end", "is_bad.1 > end"],
  );

/** As the editor would save it. */
export function saved(graph: any, state = {}) {
  const { json, python } = sealedPair(compile(graph, state));
  return { playbook: JSON.parse(json), json, python };
}

export const blocksIn = (graph: any): any[] => Object.values(graph.coa.data.nodes);
export const named = (graph: any, name: string) => blocksIn(graph).find(({ data }) => data.functionName === name);

export function edited(edit: (graph: any) => unknown, original = firewall()) {
  const graph = structuredClone(original);
  edit(graph);
  return graph;
}

export function moveAll(graph: any) {
  for (const block of blocksIn(graph)) Object.assign(block, { x: block.x + 500, y: block.y + 37 });
}

export function connect(graph: any, from: string, to: string, branch?: number) {
  const edge = edgeBetween(named(graph, from).id, named(graph, to).id);
  graph.coa.data.edges.push({ ...edge, ...(branch !== undefined && { conditions: [{ index: branch }] }) });
}

export function disconnect(graph: any, from: string, to: string) {
  const { id } = edgeBetween(named(graph, from).id, named(graph, to).id);
  graph.coa.data.edges = graph.coa.data.edges.filter((edge) => edge.id !== id);
}

export function add(graph: any, block: any, after: string) {
  const id = String(Math.max(...blocksIn(graph).map((other) => Number(other.id))) + 1);
  graph.coa.data.nodes[id] = { ...block, id, data: { ...block.data, id }, errors: {}, x: 400, y: 100 * Number(id) };
  connect(graph, after, block.data.functionName, named(graph, after).data.conditions && 0);
}

export function remove(graph: any, name: string) {
  const { id } = named(graph, name);
  delete graph.coa.data.nodes[id];
  graph.coa.data.edges = graph.coa.data.edges.filter((edge) => edge.sourceNode !== id && edge.targetNode !== id);
}

export function renumber(graph: any, by: number) {
  const ids = blocksIn(graph)
    .map(({ id }) => id)
    .slice(2);
  renumberBlocks(graph, new Map(ids.map((id, at) => [id, ids[(at + by) % ids.length]])));
}

const isRead = (graph: any, name: string) => JSON.stringify(graph).includes(`${name.toLowerCase()}:`);

/** Each leaves a playbook whose datapaths all name a block. */
const EDITS: ((graph: any, block: any, n: number) => unknown)[] = [
  (_, block, n) => Object.assign(block, { x: n * 20, y: n * 40 }),
  (_, block, n) => Object.assign(block.data.advanced, { note: `note ${n}` }),
  (_, block, n) => Object.assign(block, { userCode: `${block.userCode ?? ""}    step_${n} = 1\n` }),
  (_, { data }, n) => data.connectorConfigs && Object.assign(data, { connectorConfigs: [`asset_${n}`] }),
  (_, { data }, n) => data.action && Object.assign(data.parameters, { [`p${n}`]: "x" }),
  (graph, _, n) => Object.assign(graph, { tags: [...new Set([...graph.tags, `tag${n}`])] }),
  (graph, _, n) => renumber(graph, n),
  (graph, { data }, n) => named(graph, `step_${n}`) || renameBlocks(graph, new Map([[data.functionName, `step_${n}`]])),
  (graph, { data }) =>
    isRead(graph, data.functionName) || blocksIn(graph).length < 4 || remove(graph, data.functionName),
  (graph, { data }, n) =>
    named(graph, `format_${n}`) ||
    add(
      graph,
      format(`format_${n}`, "{0}", [`${data.functionName.toLowerCase()}:action_result.status`]),
      data.functionName,
    ),
];

export const graphs = fc.constantFrom(
  firewall(),
  ...["Phishing_Triage", "Url_Reputation", "Host_Isolation"].map((name) =>
    JSON.parse(fixture(`playbooks/${name}.json`)),
  ),
);

/** A function that gives an edited copy. */
export const edits = fc.array(fc.tuple(fc.nat(EDITS.length - 1), fc.nat(50), fc.nat(3)), { maxLength: 5 }).map(
  (steps) => (original: any) =>
    edited((graph) => {
      for (const [edit, at, n] of steps) {
        const blocks = blocksIn(graph).slice(2);
        EDITS[edit](graph, blocks[at % blocks.length], n);
      }
    }, original),
);

/** The order of edges that leave different blocks means nothing. */
export function inEdgeOrder(graph: any) {
  return edited(({ coa }) => coa.data.edges.sort((a, b) => a.sourceNode - b.sourceNode), graph);
}
