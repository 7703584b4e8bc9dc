// Small edits that drift must always notice. Each gives undefined where a playbook has nothing to edit.
import { USER_CODE_END } from "../src/compile/function-text.ts";
import type { Block, Playbook } from "../src/playbook/schema.ts";

const replacing = (pattern: RegExp | string, replacement: string) => (python: string) => {
  const edited = python.replace(pattern, replacement);
  return edited === python ? undefined : edited;
};

export const PYTHON_EDITS: Record<string, (python: string) => string | undefined> = {
  "added function": (python) => `${python}\n\n\ndef planted_helper():\n    return 1`,
  asset: replacing(/assets=\["/, 'assets=["planted_'),
  operator: replacing(/^( {12}\[.*), "==", /m, '$1, "!=", '),
  "dropped call": replacing(/^ {4}\w+\(container=container\)\n/m, ""),
  "dropped callback": replacing(/, callback=\w+/, ""),
  template: replacing(/template = """/, 'template = """planted '),
  "swapped row indexes": replacing(/(": \w+)\[0\],\n((?: +".*\n)*? +"\w+\1)\[1\],/, "$1[1],\n$2[0],"),
  "line between the markers": replacing(USER_CODE_END, `    planted = 1\n${USER_CODE_END}`),
};

type Edit = (block: Block, playbook: Playbook) => unknown;

/** Applies an edit to the first generated block that accepts it. */
const onBlock = (edit: Edit) => (original: Playbook) => {
  const playbook = structuredClone(original);
  const { nodes, customCode } = playbook.coa.data;
  return !customCode && Object.values(nodes).some((block) => !block.customCode && edit(block, playbook))
    ? playbook
    : undefined;
};

const edgesOnward = ({ id }: Block, { coa: { data } }: Playbook) =>
  (data.edges ?? []).filter(
    ({ sourceNode, targetNode }) => sourceNode === id && data.nodes[targetNode]?.type !== "end",
  );

export const GRAPH_EDITS: Record<string, (playbook: Playbook) => Playbook | undefined> = {
  parameter: onBlock((block) => {
    const parameters = (block.type === "action" && block.data.parameters) || {};
    const [key] = Object.keys(parameters);
    return key && Object.assign(parameters, { [key]: "planted" });
  }),
  asset: onBlock(
    (block) =>
      block.type === "action" && block.data.action && Object.assign(block.data, { connectorConfigs: ["planted"] }),
  ),
  edge: onBlock((block, playbook) => {
    const [edge] = block.type === "start" ? edgesOnward(block, playbook) : [];
    return (
      edge && Object.assign(playbook.coa.data, { edges: playbook.coa.data.edges?.filter((other) => other !== edge) })
    );
  }),
  branch: onBlock((block, playbook) => {
    const hasTwo =
      block.type === "decision" &&
      block.data.conditions?.length === 2 &&
      block.data.conditions[0]?.comparisons?.[0]?.param;
    const edge = hasTwo && edgesOnward(block, playbook).find(({ conditions }) => conditions?.length === 1);
    return edge && Object.assign(edge, { conditions: [{ index: edge.conditions?.[0]?.index === 0 ? 1 : 0 }] });
  }),
  "child playbook": onBlock(
    (block) =>
      block.type === "playbook" && block.data.playbookName && Object.assign(block.data, { playbookName: "Planted" }),
  ),
  "custom code": onBlock(
    (block) => block.type === "code" && Object.assign(block, { userCode: `${block.userCode ?? ""}    planted = 1\n` }),
  ),
};
