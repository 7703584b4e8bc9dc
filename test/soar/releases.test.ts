// What no source has seen a real instance do must not decide an answer.
import { expect, test } from "vitest";
import { soarStandIn } from "../../src/sandbox/soar/index.ts";
import { runCli } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { shipping } from "../support/shipping.ts";

const RELATED = /^_filter_(container|playbook)__(?!in$)/;

test.each(["ignores", "refuses"])(
  "a release that %s filters on related records keeps scope and paging",
  async (way) => {
    const { handle, store, environment, playSeeds } = soarStandIn({});
    await playSeeds();
    for (const child of store.rows("playbook_run").slice(6)) store.remove("playbook_run", child);
    const { url } = await startServer((request) => {
      const related = [...request.query.keys()].filter((name) => RELATED.test(name));
      if (way === "refuses" && related.length > 0) return { status: 400, json: { failed: true, message: "No field." } };
      for (const name of related) request.query.delete(name);
      return handle(request);
    });
    const runs = async (env: object, ...args: string[]) => {
      const { stdout } = await runCli(["soar", "run", "list", ...args, "--json"], {
        env: { ...environment(url), ...env },
      });
      const { count, next_page, data } = JSON.parse(stdout);
      return { count, next_page, ids: data.map(({ id }) => id) };
    };
    store.add("playbook_run", { ...store.get("playbook_run", 1), id: 7 });

    // The newest run is in scope, and the one before it is not.
    const email = { SOAR_MCP_ALLOWED_LABELS: "email" };
    expect(await runs(email, "--page-size", "1")).toEqual({ count: 6, next_page: 1, ids: [7] });
    expect(await runs(email, "--page-size", "2", "--page", "1")).toEqual({ count: 6, next_page: 2, ids: [4, 3] });
    expect(await runs({}, "--playbook-ref", "Host_Isolation")).toEqual({ count: 1, ids: [6] });
  },
);

test("an old id leads to the current one after a rename, and is not run", async () => {
  const { json, run, store, fail, writes } = await shipping();
  store.get("playbook", 4).disabled = true;
  fail(/GET \/coa\/playbooks\/4/, { response: { json: { current_id: 9 } }, times: 2 });
  expect((await json(["soar", "playbook", "current", "4"])).result).toMatchObject({ current_id: 9, is_current: false });
  expect((await run(["soar", "playbook", "run", "4", "--container-id", "1"])).stderr).toContain("current one is 9");
  expect(writes()).toEqual([]);
});

test("a function's import names its repository, and a playbook's gives the id", async () => {
  const { run, requests } = await shipping({ pulled: true });
  await run(["push", "pb", "--repo", "team", "--yes"]);
  const bodyOf = (path: string) => JSON.parse(String(requests.find((request) => request.path === path)?.body));
  expect(bodyOf("/rest/import_custom_function")).toMatchObject({ scm: "team" });
  expect(bodyOf("/rest/import_playbook")).toMatchObject({ scm_id: 3 });
});
