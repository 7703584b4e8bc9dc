import { expect, test } from "vitest";
import { selfSigned, startServer } from "../support/server.ts";
import { startTeam } from "../support/team.ts";

const RUN = { case_id: 2, playbook_name: "Host_Isolation" };
const NOTE = { case_id: 1, note: "Seen." };
const JUDGEMENT = { empfehlung: "isolate", gegenargumente: ["a laptop"], unsicherheiten: ["age"], konfidenz: 0.9 };
const ID = "fg:2027.1";

/** A stand-in service behind mutual TLS. It allows notes, and holds runs for two approvals. */
async function setUp(settings: object = {}) {
  const team = await startTeam();
  const [own, client] = [selfSigned(), selfSigned()];
  const state = {
    halted: false,
    needed: 2,
    approvers: new Set<string>(),
    consumed: false,
    question: "",
    override: undefined as any,
  };
  const statusOf = () => ({
    freigabe_id: ID,
    status: state.consumed ? "consumed" : state.approvers.size < state.needed ? "pending" : "approved",
    erteilt: state.approvers.size,
    noetig: 2,
  });
  const service = await startServer(
    ({ path, body }) => {
      if (path === "/health") return { json: {} };
      if (path === "/v1/halt") return { json: { angehalten: state.halted, grund: "drill" } };
      if (state.override) return state.override;
      if (path === "/v1/decide") {
        if (JSON.parse(String(body)).aktion.art !== "run_playbook")
          return { json: { gate: "ALLOW", entscheidung_id: "e1" } };
        state.question = String(body);
        const begruendung = [{ regel: "r7", gate: "APPROVE_2PERSON", grund: "it isolates" }];
        return {
          json: {
            gate: "APPROVE_2PERSON",
            entscheidung_id: "e2",
            freigabe_id: ID,
            freigaben_noetig: state.needed,
            policy_version: "9",
            begruendung,
          },
        };
      }
      if (path === `/v1/approvals/${ID}/approve`) state.approvers.add(JSON.parse(String(body)).freigebender);
      if (path !== `/v1/approvals/${ID}/consume`) return { json: statusOf() };
      const gueltig = statusOf().status === "approved" && String(body) === state.question;
      state.consumed ||= gueltig;
      return { json: { gueltig } };
    },
    { tls: { cert: own.cert, key: own.key, ca: client.cert, requestCert: true, rejectUnauthorized: true } },
  );
  const gate = {
    policy_mode: "service",
    policy_service_url: service.url,
    policy_ca: own.certFile,
    policy_client_cert: client.certFile,
    policy_client_key: client.keyFile,
    ...settings,
  };
  team.home.write("config.yaml", JSON.stringify({ gate }));
  const tokens = await Promise.all([
    team.token("bot", "--principal", "agent", "--agent-id", "bot-1"),
    team.token("reader", "--principal", "broker", "--tools", "list_cases,add_case_note"),
    team.token("ben"),
    team.token("cy"),
  ]);
  const server = await team.http(["--mode", "full", "--names", "soar_mcp_server"]);
  const [agent, broker, ben, cy] = await Promise.all(tokens.map(server.connect));
  return { team, service, state, agent, broker, ben, cy };
}

const grounded = { agent_context: { lauf_id: "r1", stufe: 2, beleg_ids: ["q1", "invented"], urteil: JUDGEMENT } };

test("an agent's run is asked in the wire format, announced, and made by the last approval", async () => {
  const { team, state, agent, broker, ben, cy } = await setUp({
    approval_playbook: "Url_Reputation",
    broker_max_results: 3,
  });
  expect(await broker.tools()).toEqual(["list_cases", "search_cases"]);
  expect((await broker.call("list_cases")).text).toContain("broker_call_id");
  const found = await broker.call("list_cases", { broker_aufruf_id: "q1", limit: 400, output_format: "json" });
  expect(JSON.parse(found.data).data).toHaveLength(3);
  expect((await agent.call("list_cases")).text).toContain("USE_TOOL_BROKER");
  expect((await agent.call("run_playbook", RUN)).text).toContain("NO_EVIDENCE");
  expect(
    (
      await agent.call("run_playbook", {
        ...RUN,
        agent_context: { beleg_ids: ["q1"], urteil: { ...JUDGEMENT, gegenargumente: [] } },
      })
    ).text,
  ).toContain("INCOMPLETE_JUDGEMENT");
  expect((await agent.call("run_playbook", { ...RUN, agent_context: { treffer: 9 } })).text).toContain(
    "INVALID_AGENT_CONTEXT",
  );

  expect((await agent.call("run_playbook", { ...RUN, ...grounded })).text).toMatch(/^Held.*it isolates.*fg:2027\.1/);
  expect(JSON.parse(state.question)).toEqual({
    aktion: {
      art: "run_playbook",
      kategorie: "Isolation",
      playbook: "Host_Isolation",
      ziel: ["case_id=2"],
      parameter: RUN,
    },
    kontext: {
      principal_type: "agent",
      initiator: "bot-1",
      agent_id: "bot-1",
      lauf_id: "r1",
      schritt_id: "",
      domaene: "",
      tipping_off: "",
      beleg_ids: ["q1", "invented"],
      urteil: JUDGEMENT,
      artefakt_werte: expect.arrayContaining(["fin-laptop-07"]),
      stufe: 2,
      agent_konfidenz: 0.9,
      belege: [
        { beleg_id: "q1", treffer: 3 },
        { beleg_id: "invented", treffer: null },
      ],
    },
  });
  const started = () =>
    team.requests.filter(({ method }) => method === "POST").map(({ body }) => JSON.parse(String(body)));
  expect(started()).toMatchObject([
    {
      playbook_id: 5,
      container_id: 2,
      inputs: { freigabe_id: ID, noetig: "2", initiator: "bot-1", art: "run_playbook", ziel: "case_id=2" },
    },
  ]);

  await ben.call("approve_action", { freigabe_id: ID });
  expect((await cy.call("approve_action", { freigabe_id: ID })).text).toContain("Started playbook run");
  expect((await agent.call("run_playbook", { ...RUN, freigabe_id: ID })).text).toContain("has been used");
  expect(started().map(({ playbook_id }) => playbook_id)).toEqual([5, 2]);
  expect(team.audit()).toContainEqual(
    expect.objectContaining({ decision: "held", decision_id: "e2", policy_version: "9" }),
  );
  expect(team.home.read("audit.jsonl")).not.toContain(ID);
});

test("the caller can redeem an approval given elsewhere, unless it changed the call or the service has halted", async () => {
  const { team, state, agent } = await setUp();
  await agent.call("run_playbook", { ...RUN, ...grounded });
  const redeem = async (more: object = {}) =>
    (await agent.call("run_playbook", { ...RUN, freigabe_id: ID, ...more })).text;
  expect(await redeem()).toContain("2 more approvals");
  state.approvers = new Set(["ben", "cy"]);
  expect(await redeem({ case_id: 1 })).toContain("ACTION_CHANGED");
  state.halted = true;
  expect(await redeem()).toContain("drill (HALTED)");
  state.halted = false;
  expect(await redeem()).toContain("Started");
  expect(team.runs()).toBe(1);
});

test("a containing playbook needs two people even if the service wants one", async () => {
  const { team, state, agent, ben, cy } = await setUp();
  state.needed = 1;
  await agent.call("run_playbook", { ...RUN, ...grounded });
  expect((await ben.call("approve_action", { freigabe_id: ID })).text).toContain("pending: 1 of 2");
  expect((await agent.call("run_playbook", RUN)).text).toContain("1 more approval");
  expect(team.runs()).toBe(0);
  await cy.call("approve_action", { freigabe_id: ID });
  expect(team.runs()).toBe(1);
});

test("an approval that the service counted lapses with its token", async () => {
  const { team, agent, ben, cy } = await setUp();
  await agent.call("run_playbook", { ...RUN, ...grounded });
  await ben.call("approve_action", { freigabe_id: ID });
  await team.run(["token", "revoke", "ben"]);
  await cy.call("approve_action", { freigabe_id: ID });
  expect((await agent.call("run_playbook", RUN)).text).toContain("1 more approval");
  expect(team.runs()).toBe(0);
});

test("any fault refuses the write, with no retry", async () => {
  const { team, service, state, ben } = await setUp();
  const faults = [
    [{ status: 503, json: {} }, "UNAVAILABLE"],
    ["drop", "UNAVAILABLE"],
    [{ body: "<html>" }, "INVALID_RESPONSE"],
    [{ json: { gate: "ALLOW" } }, "INVALID_RESPONSE"],
    [{ json: { gate: "MAYBE", entscheidung_id: "e" } }, "INVALID_RESPONSE"],
    [{ json: { gate: "APPROVE_1CLICK", entscheidung_id: "e", freigabe_id: "../halt" } }, "INVALID_RESPONSE"],
    [{ json: { gate: "DENY", code: "INVALID_SEQUENCE" } }, "INVALID_SEQUENCE"],
  ] as const;
  for (const [override, code] of faults) {
    state.override = override;
    expect(await ben.call("add_case_note", NOTE)).toMatchObject({ isError: true, text: expect.stringContaining(code) });
  }
  expect(service.requests.filter(({ path }) => path === "/v1/decide")).toHaveLength(faults.length);
  expect(team.writes()).toEqual([]);

  state.override = { json: { gate: "ALLOW", entscheidung_id: "e" } };
  expect((await ben.call("run_playbook", RUN)).text).toMatch(/^Held.*type contain/);
  expect((await ben.call("add_case_note", NOTE)).isError).toBe(false);
  await service.close();
  expect((await ben.call("add_case_note", NOTE)).text).toMatch(/refused.*Policy Manager.*UNAVAILABLE/);
  expect((await ben.call("get_case", { case_id: 1 })).isError).toBe(false);
  expect(team.writes()).toEqual(["POST /rest/note"]);
  expect((await team.run(["doctor", "--json"])).stdout).toContain("policy_manager_unreachable");
});

test.each([
  [{ policy_mode: "servce" }, "policy_mode"],
  [{ policy_ca: null }, "certificate"],
  [{ policy_client_cert: null }, "policy_client_cert"],
])("with %j every write is refused", async (settings, message) => {
  const { team, ben } = await setUp(settings);
  expect(await ben.call("add_case_note", NOTE)).toMatchObject({
    isError: true,
    text: expect.stringContaining(message),
  });
  expect(team.writes()).toEqual([]);
});
