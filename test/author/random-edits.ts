// Edits for property tests, and the playbook that they paste from.
import { WORKING_KINDS } from "../../src/author/blocks/kinds.ts";
import { selectionOf } from "../../src/author/clipboard/copy.ts";
import { encodePayload } from "../../src/author/clipboard/payload.ts";
import { built, flowOf, node, nodesOf } from "./samples.ts";

export const working = (pair: any) => nodesOf(pair).filter(({ type }) => type !== "start" && type !== "end");
export const payloadOf = (pair: any, ...names: string[]) =>
  encodePayload(
    selectionOf(
      pair.playbook,
      names.map((name) => node(pair, name)),
    ),
  );

export const FORK = `
soar: 7.1
start: pick
blocks:
  pick:
    type: filter
    branches:
      - {name: ips, if: 'artifact:*.cef.ip != ""', next: locate}
      - {name: urls, if: 'artifact:*.cef.url != ""', next: scan}
  locate: {type: action, action: geolocate ip, asset: geo, parameters: {zone: a, ip: "filtered-data:pick:condition_1:artifact:*.cef.ip"}, next: sum}
  scan: {type: action, action: scan url, asset: vt, parameters: {url: "filtered-data:pick:condition_2:artifact:*.cef.url"}, next: sum}
  sum: {type: code, optional: scan, inputs: ["scan:action_result.status"], code: "phantom.debug(scan_result_item_0)", next: end}
`;

/** Picks are taken modulo what the playbook has by then, so most edits are valid. */
export function editFor(pair: any, [op, a, b, c]: [string, number, number, number]): object {
  const pick = (items: any[], at: number) => items[at % items.length];
  const name = pick(working(pair), a)?.data.functionName ?? "none";
  const source = pick(nodesOf(pair), b);
  const from = source.data.functionName;
  const branch = source.data.conditions && (c % source.data.conditions.length) + 1;
  const [edgeFrom, edgeTo] = (pick(flowOf(pair), a) ?? "none>none").split(/[> ]/);
  const kind = pick(WORKING_KINDS, c);
  const block = { type: kind.name, ...kind.example };
  const branches = [{ if: `container:id == ${a}` }, { if: "container:name != x", next: "end" }].slice(0, (b % 2) + 1);
  return {
    add: { op, block, after: from, branch },
    insert: { op, block, from: edgeFrom, to: edgeTo },
    set: {
      op,
      name,
      block: pick([{ description: `Step ${c}` }, block, { branches }, { next: from }, { optional: from }], b),
    },
    remove: { op, name, reconnect: c % 2 === 0 },
    connect: { op, from, to: name, branch },
    disconnect: { op, from: edgeFrom, to: edgeTo },
    rename: { op, name, to: `step ${c}` },
    paste: { op, payload: payloadOf(built(FORK), "pick", "scan", "sum"), after: from, branch },
    settings: { op, settings: { outputs: { [`out_${c % 3}`]: "container:id" }, tags: [`t${c}`] } },
    move: { op, name, x: b, y: c },
    tidy: { op },
  }[op] as object;
}
