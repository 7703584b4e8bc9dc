// The playbooks and custom functions to start with.
import defangUrl from "../../../../fixtures/playbooks/custom_functions/defang_url.json" with { type: "json" };
import findingResponse from "../../../../fixtures/playbooks/Finding_Response.json" with { type: "json" };
import hostIsolation from "../../../../fixtures/playbooks/Host_Isolation.json" with { type: "json" };
import incidentSummary from "../../../../fixtures/playbooks/Incident_Summary.json" with { type: "json" };
import phishingTriage from "../../../../fixtures/playbooks/Phishing_Triage.json" with { type: "json" };
import urlReputation from "../../../../fixtures/playbooks/Url_Reputation.json" with { type: "json" };
import { compile } from "../../../compile/compile.ts";
import { sealedPair } from "../../../compile/pair.ts";
import { describeError } from "../../../platform/errors.ts";
import { soarJson } from "../../../playbook/json.ts";
import type { Playbook } from "../../../playbook/schema.ts";
import { cleanText } from "../../../sources/clean-text.ts";
import type { SourceContext } from "../../../sources/context.ts";
import { findPairs } from "../../../sources/find.ts";
import { loadPair } from "../../../sources/load.ts";
import type { Content } from "../content.ts";

const GRAPHS: Record<string, unknown> = {
  Finding_Response: findingResponse,
  Host_Isolation: hostIsolation,
  Incident_Summary: incidentSummary,
  Phishing_Triage: phishingTriage,
  Url_Reputation: urlReputation,
};

const DEFANG_URL = `def defang_url(url=None, brackets=None, **kwargs):
    """
    Makes a link safe to paste into a note.
    """
    ############################ Custom Code Goes Below This Line #################################
    defanged = (url or "").replace("http", "hxxp", 1)
    if brackets:
        defanged = defanged.replace(".", "[.]")

    return {"defanged": defanged}
`;

/** The project's fixtures. They are in the bundle, so that an installed package needs no checkout. */
export function bundledContent(): Content[] {
  return [
    ...Object.entries(GRAPHS).map(
      ([name, graph]): Content => ({ kind: "playbook", name, ...sealedPair(compile(graph as Playbook)) }),
    ),
    { kind: "custom_function", name: "defang_url", json: soarJson(defangUrl), python: DEFANG_URL },
  ];
}

/** Whatever whole pairs a folder or archive holds. A name that is taken keeps its folder. */
export async function contentAt(reference: string, surroundings: SourceContext): Promise<Content[]> {
  const found = new Map<string, Content>();
  for (const pair of await findPairs([reference], surroundings)) {
    try {
      const loaded = loadPair(pair);
      if (!loaded || loaded.kind === "python-only" || loaded.python === undefined) {
        if (loaded) surroundings.remark(`Skipped ${pair.path}: it needs both its .json and its .py.`);
        continue;
      }
      const kind = loaded.kind === "function" ? "custom_function" : "playbook";
      const name = found.has(`${kind}/${loaded.name}`) ? pair.stem : loaded.name;
      found.set(`${kind}/${name}`, { kind, name, ...cleanText(loaded, loaded.python) });
    } catch (error) {
      if (pair.named) throw error;
      surroundings.remark(`Skipped ${describeError(error)}`);
    }
  }
  return [...found.values()];
}
