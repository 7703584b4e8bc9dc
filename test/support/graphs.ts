// Builds playbooks in the shape that the editor saves, for tests and benchmarks.

const NO_LOOP = {
  enabled: false,
  exitAfterUnit: "m",
  exitAfterValue: 10,
  exitConditionEnabled: false,
  exitLoopAfter: 2,
  pauseUnit: "m",
  pauseValue: 2,
};

/** `extra` may set `advanced`, `userCode`, `customCode` and any field of `data`. */
function block(type: string, name: string, data: object, { advanced, userCode, customCode, ...extra }: any = {}) {
  return {
    type,
    data: {
      advanced: { customName: name.replaceAll("_", " "), customNameId: 0, join: [], ...advanced },
      functionId: 1,
      functionName: name,
      type,
      ...data,
      ...extra,
    },
    ...(userCode && { userCode }),
    ...(customCode && { customCode }),
  };
}

export function action(
  name: string,
  action: string,
  asset: string,
  parameters: object,
  { required = [], type = "action", ...extra }: any = {},
) {
  const requiredParameters = required.map((field) => ({ data_type: "string", field }));
  const connector = {
    connector: asset,
    connectorConfigs: [asset],
    connectorId: "00000000-0000-4000-8000-000000000001",
    connectorVersion: "v1",
  };
  return block(
    type,
    name,
    { action, actionType: "investigate", ...connector, loop: NO_LOOP, parameters, requiredParameters },
    extra,
  );
}

function conditions(branches: any[], withTypes: boolean) {
  return branches.map(([label, ...comparisons], conditionIndex) => {
    const [type, display] =
      comparisons.length === 0 ? ["else", "Else"] : conditionIndex === 0 ? ["if", "If"] : ["elif", "Else If"];
    return {
      comparisons: (comparisons.length > 0 ? comparisons : [["", "==", ""]]).map(([param, op, value]) => ({
        conditionIndex,
        op,
        param,
        value,
      })),
      conditionIndex,
      customName: label,
      logic: "and",
      ...(withTypes && { display, type }),
    };
  });
}

/** A branch is `[label, [left, operator, right], ...]`; one with no comparison is the else. */
export const decision = (name: string, branches: any[], extra?: any) =>
  block("decision", name, { conditions: conditions(branches, true) }, extra);
export const filter = (name: string, branches: any[], extra?: any) =>
  block("filter", name, { conditions: conditions(branches, false) }, extra);
export const format = (name: string, template: string, parameters: string[] = [], extra?: any) =>
  block("format", name, { template, parameters }, extra);
export const code = (
  name: string,
  inputParameters: string[],
  outputVariables: string[],
  userCode: string,
  extra?: any,
) => block("code", name, { inputParameters, outputVariables }, { userCode, ...extra });

export function prompt(
  name: string,
  role: string,
  message: string,
  parameters: string[],
  question: string,
  extra?: any,
) {
  const responses = [
    { required: true, responseOptions: ["Yes", "No"], responsePrompt: question, responseType: "yes/no" },
  ];
  return block(
    "prompt",
    name,
    { approver: { type: "role", value: role }, message, parameters, responseTime: 30, responses },
    extra,
  );
}

export function child(name: string, playbookName: string, inputs: Record<string, string[]>, extra?: any) {
  const ports = Object.fromEntries(
    Object.entries(inputs).map(([key, datapaths]) => [key, { datapaths, deduplicate: false }]),
  );
  return block(
    "playbook",
    name,
    {
      inputs: ports,
      loop: NO_LOOP,
      playbookName,
      playbookRepo: 2,
      playbookRepoName: "local",
      playbookType: "data",
      synchronous: true,
    },
    extra,
  );
}

const field = (name: string) => ({
  description: "",
  label: name,
  name,
  placeholder: "",
  renderType: "datapath",
  required: false,
});

export function customFunction(name: string, callee: string, values: object, extra?: any) {
  const fields = Object.keys(values).map((key) => ({ ...field(key), dataTypes: [], inputType: "item" }));
  const utilities = { [callee]: { description: "", fields, label: callee, name: callee } };
  const chosen = { draftMode: false, name: callee, repoName: "local" };
  return block(
    "utility",
    name,
    {
      customFunction: chosen,
      loop: NO_LOOP,
      selectMore: false,
      utilities,
      utilityType: "custom_function",
      values: { [callee]: values },
    },
    extra,
  );
}

export function api(name: string, calls: Record<string, object>, extra?: any) {
  const each = (make: (key: string, values: object) => object) =>
    Object.fromEntries(Object.entries(calls).map(([key, values]) => [key, make(key, values)]));
  const utilities = each((key, values) => ({
    description: "",
    fields: [...Object.keys(values).map(field), { hidden: true, name: "container", required: false }],
    label: key.replaceAll("_", " "),
    name: key,
  }));
  const values = each((_key, own) => ({ _internal: ["container"], ...own }));
  return block("utility", name, { loop: NO_LOOP, selectMore: false, utilities, utilityType: "api", values }, extra);
}

/** `flow` is chains such as `"start > is_bad.0 > block_ip > end"`, where `.0` is a branch. By default the blocks run in order. */
export function playbook(blocks: any[], flow?: string[], { coa, data, ...top }: any = {}): any {
  const terminal = (type: string, functionName: string) => ({
    type,
    data: { advanced: { join: [] }, functionName, type },
  });
  const nodes = [terminal("start", "on_start"), terminal("end", "on_finish"), ...structuredClone(blocks)].map(
    (node, at) => ({
      ...node,
      data: { ...node.data, id: String(at) },
      errors: {},
      id: String(at),
      warnings: {},
      x: 0,
      y: 140 * (at === 1 ? blocks.length + 1 : Math.max(0, at - 1)),
    }),
  );
  const ids = new Map([
    ["start", "0"],
    ["end", "1"],
    ...nodes.map((node) => [node.data.functionName, node.id] as const),
  ]);
  const chains = flow?.map((chain) => chain.split(" > ")) ?? [
    ["start", ...blocks.map((node) => node.data.functionName), "end"],
  ];
  const edges = chains.flatMap((steps) =>
    steps.slice(1).map((step, at) => {
      const [from, branch] = flow ? steps[at].split(".") : [steps[at]];
      const [source, target] = [ids.get(from), ids.get(flow ? step.split(".")[0] : step)];
      return {
        ...(branch && { conditions: [{ index: Number(branch) }] }),
        id: `port_${source}_to_port_${target}`,
        sourceNode: source,
        sourcePort: `${source}_out`,
        targetNode: target,
        targetPort: `${target}_in`,
      };
    }),
  );
  return {
    blockly: false,
    blockly_xml: "<xml></xml>",
    category: "Uncategorized",
    coa: {
      data: {
        description: "",
        edges,
        nodes: Object.fromEntries(nodes.map((node) => [node.id, node])),
        notes: "",
        ...data,
      },
      input_spec: null,
      output_spec: null,
      playbook_type: "automation",
      python_version: "3",
      schema: "5.0.20",
      version: "6.4.1.361",
      ...coa,
    },
    create_time: "2026-03-02T09:30:00.000000+00:00",
    draft_mode: false,
    labels: ["*"],
    tags: [],
    ...top,
  };
}

/** A ladder of parallel lookups, each pair meeting in a join, with about `size` blocks. */
export function ladder(size: number) {
  const blocks: any[] = [];
  const flow: string[] = [];
  let previous = "start";
  for (let rung = 0; rung < size / 3; rung += 1) {
    const lookups = [`whois_${rung}`, `geolocate_${rung}`];
    for (const name of lookups) {
      blocks.push(
        action(name, "lookup ip", "intel", { ip: "artifact:*.cef.sourceAddress", depth: "2" }, { required: ["ip"] }),
      );
      flow.push(`${previous} > ${name} > summary_${rung}`);
    }
    previous = `summary_${rung}`;
    blocks.push(
      format(
        previous,
        "{0} {1}",
        lookups.map((name) => `${name}:action_result.message`),
      ),
    );
  }
  return playbook(blocks, [...flow, `${previous} > end`]);
}
