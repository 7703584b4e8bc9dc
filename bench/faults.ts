// The faults that `check-recall` plants. Each is written from the stored format alone, with no help from the linter.
// A planter changes a playbook in place, or returns false where the playbook has no place for its fault.

// biome-ignore lint/suspicious/noExplicitAny: faults are planted in raw JSON, outside what the types allow
export type Stored = any;
type Pick = <Item>(items: Item[]) => Item | undefined;
export type Planter = (playbook: Stored, pick: Pick) => unknown;

const nodesOf = (playbook: Stored): Stored[] => Object.values(playbook.coa.data.nodes);
const edgesOf = (playbook: Stored): Stored[] => playbook.coa.data.edges;
const isAsync = ({ type, data }: Stored) =>
  type === "action" || type === "prompt" || data.utilityType === "custom_function" || data.synchronous;
const isAction = ({ type }: Stored) => type === "action";
const edge = (sourceNode: string, targetNode: string, index?: number) => ({
  sourceNode,
  targetNode,
  ...(index !== undefined && { conditions: [{ index }] }),
});

function behind(playbook: Stored, id: string): Set<string> {
  const found = new Set([id]);
  for (const at of found)
    for (const { sourceNode, targetNode } of edgesOf(playbook)) if (sourceNode === at) found.add(targetNode);
  return found;
}

/** The blocks that run as the graph says: Start leads to them, and their functions are generated. */
function live(playbook: Stored, test: (node: Stored) => unknown = () => true): Stored[] {
  const reached = behind(playbook, nodesOf(playbook).find(({ type }) => type === "start").id);
  return nodesOf(playbook).filter(
    (node) => reached.has(node.id) && !node.customCode && !["start", "end"].includes(node.type) && test(node),
  );
}

/** Rewrites one datapath that matches, in a field that the block's code is made from. */
function inDatapath(
  pattern: RegExp,
  rewrite: (text: string, node: Stored, playbook: Stored, pick: Pick) => string | undefined,
): Planter {
  return (playbook, pick) => {
    const places: { holder: Stored; key: string; node: Stored }[] = [];
    const search = (holder: Stored, node: Stored) => {
      for (const [key, value] of Object.entries(holder ?? {})) {
        if (typeof value === "object") search(value, node);
        else if (key !== "template" && /^\S+$/.test(String(value)) && pattern.test(String(value)))
          places.push({ holder, key, node });
      }
    };
    for (const node of live(playbook)) {
      const { parameters, inputParameters, inputs, conditions, values, customFunction } = node.data;
      const tests = conditions
        ?.filter(({ type }: Stored) => type !== "else")
        .map(({ comparisons }: Stored) => comparisons);
      search(
        [parameters, inputParameters, inputs, tests, customFunction ? values?.[customFunction.name] : values],
        node,
      );
    }
    const place = pick(places);
    const text = place && rewrite(place.holder[place.key], place.node, playbook, pick);
    return text && Object.assign(place.holder, { [place.key]: text });
  };
}

function inBlock(
  test: (node: Stored) => unknown,
  change: (node: Stored, playbook: Stored, pick: Pick) => unknown,
): Planter {
  return (playbook, pick) => {
    const node = pick(live(playbook, test));
    return node && change(node, playbook, pick) !== false;
  };
}

const withCode = (line: string) =>
  inBlock(
    ({ type }) => type === "code" || type === "action",
    (node) => Object.assign(node, { userCode: `\n    ${line}\n${node.userCode ?? ""}` }),
  );

function addBlock(playbook: Stored, type: string, functionName: string, data: object): string {
  const id = String(Math.max(...nodesOf(playbook).map((node) => Number(node.id))) + 1);
  playbook.coa.data.nodes[id] = { id, type, data: { functionName, ...data } };
  return id;
}
const addAction = (playbook: Stored, name: string, action: string, parameters: object) =>
  addBlock(playbook, "action", name, { action, connector: "Splunk", connectorConfigs: ["tool"], parameters });
const test = (param: string, value: string) => ({ type: "if", comparisons: [{ param, op: "==", value }] });
/** Hangs new blocks under a block that has no branches. */
const under = (build: (playbook: Stored, parent: string) => unknown) =>
  inBlock(
    ({ data }) => !data.conditions,
    (node, playbook) => build(playbook, node.id),
  );
const isTemplate = ({ type, data, userCode }: Stored) => type === "format" && data.parameters?.[0] && !userCode;

export const PLANTERS: Record<string, Planter> = {
  "dangling edge": (playbook, pick) => Object.assign(pick(edgesOf(playbook)) ?? {}, { targetNode: "999" }).sourceNode,
  "deleted block": inBlock(
    () => true,
    (node, playbook) => delete playbook.coa.data.nodes[node.id],
  ),
  "unreachable block": inBlock(
    () => true,
    (node, { coa: { data } }) =>
      Object.assign(data, { edges: data.edges.filter(({ targetNode }: Stored) => targetNode !== node.id) }),
  ),
  cycle: inBlock(
    () => true,
    (node, playbook, pick) => {
      const later = pick(live(playbook, ({ id, data }) => !data.conditions && behind(playbook, node.id).has(id)));
      return !!later && edgesOf(playbook).push(edge(later.id, node.id));
    },
  ),
  "duplicate name": inBlock(
    () => true,
    (node, playbook, pick) => {
      const other = pick(live(playbook, ({ id }) => id !== node.id));
      return !!other && Object.assign(node.data, { functionName: other.data.functionName });
    },
  ),
  "empty required parameter": inBlock(isAction, ({ data }, _, pick) => {
    const names = (data.requiredParameters ?? []).map((entry: Stored) => entry.field ?? entry);
    const name = pick<string>(
      names.filter((name: string) => data.parameters?.[name] && data.parameters[name] !== true),
    );
    return !!name && Object.assign(data.parameters, { [name]: "" });
  }),
  "no asset": inBlock(
    ({ data }) => data.connectorConfigs?.length,
    ({ data }) => data.connectorConfigs.splice(0),
  ),
  "duplicate branch": inBlock(
    ({ type, data }) => type === "decision" && data.conditions?.[0].comparisons[0].param,
    ({ data }) => data.conditions.splice(1, 0, { ...data.conditions[0], type: "elif" }),
  ),
  "contradictory condition": inBlock(
    ({ data }) => data.conditions?.[0]?.comparisons[0].param,
    ({ data }) => {
      const [{ param }] = data.conditions[0].comparisons;
      Object.assign(data.conditions[0], {
        logic: "and",
        comparisons: ["==", "!="].map((op) => ({ param, op, value: "x" })),
      });
    },
  ),
  "edge on no branch": inBlock(
    ({ data }) => data.conditions,
    (node, playbook, pick) => {
      const leaving = pick(
        edgesOf(playbook).filter(
          ({ sourceNode, targetNode }) => sourceNode === node.id && playbook.coa.data.nodes[targetNode].type !== "end",
        ),
      );
      return !!leaving && Object.assign(leaving, { conditions: [{ index: 40 }] });
    },
  ),
  "template slot": inBlock(isTemplate, ({ data }) =>
    Object.assign(data, { template: `${data.template} {${data.parameters.length + 3}}` }),
  ),
  "template brace": inBlock(isTemplate, ({ data }) => Object.assign(data, { template: `{oops ${data.template}` })),
  "join on exclusive branches": under((playbook, parent) => {
    const decision = addBlock(playbook, "decision", "planted_decision", {
      conditions: [test("container:severity", "high"), { type: "else" }],
    });
    const [left, right] = ["left", "right"].map((side) => addAction(playbook, `planted_${side}`, "get user", {}));
    const join = addBlock(playbook, "format", "planted_join", { template: "done" });
    edgesOf(playbook).push(
      edge(parent, decision),
      edge(decision, left, 0),
      edge(decision, right, 1),
      edge(left, join),
      edge(right, join),
    );
  }),
  "required join on a real decision": inBlock(
    ({ joinCustomCode }) => !joinCustomCode,
    (_, playbook, pick) => {
      const into = (id: string) => edgesOf(playbook).filter(({ targetNode }) => targetNode === id);
      const branchOf = ({ sourceNode }: Stored) => {
        const [only, ...others] = isAsync(playbook.coa.data.nodes[sourceNode]) ? into(sourceNode) : [];
        return others.length === 0 &&
          playbook.coa.data.nodes[only?.sourceNode]?.type === "decision" &&
          only.conditions.length === 1
          ? only
          : undefined;
      };
      const join = pick(
        live(playbook, ({ id, data }) => {
          const [a, b] = into(id).flatMap((arrival) => branchOf(arrival) ?? []);
          return (
            data.advanced?.notRequiredJoins?.length &&
            b &&
            a.sourceNode === b.sourceNode &&
            a.conditions[0].index !== b.conditions[0].index
          );
        }),
      );
      return !!join && join.data.advanced.notRequiredJoins.splice(0);
    },
  ),
  "runs twice": under((playbook, parent) => {
    const [left, right, join] = ["left", "right", "join"].map((name) =>
      addBlock(playbook, "format", `planted_${name}`, { template: name }),
    );
    edgesOf(playbook).push(edge(parent, left), edge(parent, right), edge(left, join), edge(right, join));
  }),
  "unknown block": inDatapath(
    /^\w+:(action_result|custom_function|formatted_data|playbook_output)/,
    (text) => `gone_${text}`,
  ),
  "unknown filter": inDatapath(/^filtered-data:/, (text) => text.replace(":", ":gone_")),
  "not upstream": inDatapath(/^\w+:action_result/, (text, node, playbook, pick) => {
    const other = pick(live(playbook, (other) => isAction(other) && !behind(playbook, other.id).has(node.id)));
    return other && text.replace(/^\w+/, other.data.functionName);
  }),
  "missing dot": inDatapath(/:action_result\.data\.\*/, (text) => text.replace("data.*", "data*")),
  "misspelt keyword": inDatapath(/:action_result\./, (text) => text.replace("action_result", "action_results")),
  "artifact without a star": inDatapath(/^artifact:\*\./, (text) => text.replace("*.", "")),
  "code form on a function": inDatapath(/^\w+:custom_function_result\.data\./, (text) =>
    text.replace(/custom_function_result\.data\.(\*\.)?/, "custom_function:"),
  ),
  "result form on a format": inDatapath(/^\w+:formatted_data/, (text) =>
    text.replace(/formatted_data.*/, "action_result.message"),
  ),
  "undeclared input": inDatapath(/^playbook_input:\w+$/, (text) => `${text}_gone`),
  "undeclared code output": inDatapath(/^\w+:custom_function:\w+$/, (text) => `${text}_gone`),
  "unknown filter condition": inDatapath(/^filtered-data:/, (text) => text.replace(/condition_\d+/, "condition_40")),
  "unknown prompt answer": inDatapath(/summary\.responses\.\d$/, (text) => text.replace(/\d$/, "40")),
  "missing child": inBlock(
    ({ data }) => data.playbookName,
    ({ data }) => Object.assign(data, { playbookName: "Gone", playbookRepoName: "local" }),
  ),
  "missing function": inBlock(
    ({ data }) => data.utilityType === "custom_function" && data.customFunction?.name,
    ({ data }) => Object.assign(data.customFunction, { name: "gone", repoName: "local" }),
  ),
  "child not waited for": inBlock(
    ({ data }) => data.synchronous,
    ({ data }, playbook) =>
      live(playbook, (node) =>
        JSON.stringify([node.data.parameters, node.data.inputs]).includes(`"${data.functionName}:playbook_output`),
      ).length > 0 && Object.assign(data, { synchronous: false }),
  ),
  "decision as filter": under((playbook, parent) => {
    const decision = addBlock(playbook, "decision", "planted_decision", {
      conditions: [test("artifact:*.cef.act", "blocked")],
    });
    const action = addAction(playbook, "planted_action", "disable account", { user: "artifact:*.cef.suser" });
    edgesOf(playbook).push(edge(parent, decision), edge(decision, action, 0));
  }),
  "untested prompt": under((playbook, parent) => {
    const prompt = addBlock(playbook, "prompt", "planted_prompt", {
      approver: { type: "role", value: "Analyst" },
      message: "Go on?",
    });
    edgesOf(playbook).push(
      edge(parent, prompt),
      edge(prompt, addAction(playbook, "planted_action", "block ip", { ip: "192.0.2.1" })),
    );
  }),
  "mismatched scope": inDatapath(/^filtered-data:\w+:condition_\d+:artifact:/, (text, node, playbook) => {
    const filter = nodesOf(playbook).find(({ data }) => data.functionName === text.split(":")[1])?.data;
    if (filter?.advanced && filter.advanced.scope !== "all" && node.data.advanced?.scope !== "all")
      return Object.assign(filter.advanced, { scope: "all" }) && text;
  }),
  "joined wildcard": inBlock(isAction, ({ data }) =>
    Object.assign(data, {
      parameters: { ...data.parameters, ticket: { template: "{0}", parameters: ["artifact:*.cef.ticket"] } },
    }),
  ),
  "event data in SPL": under((playbook, parent) => {
    const query = { template: 'index=mail subject="{0}"', parameters: ["artifact:*.cef.subject"] };
    edgesOf(playbook).push(edge(parent, addAction(playbook, "planted_search", "run query", { query })));
  }),
  "syntax error": withCode("if container.get('id')"),
  "undefined name": withCode("phantom.debug(never_defined)"),
  "unknown API": withCode("phantom.add_coment(container=container)"),
  "removed module": withCode("import telnetlib"),
  "key in code": withCode(`key = "${"AKIA".padEnd(20, "Q7")}"`),
  "password in a parameter": inBlock(isAction, ({ data }) =>
    Object.assign(data, { parameters: { ...data.parameters, password: "t0p-Secret!x" } }),
  ),
};
