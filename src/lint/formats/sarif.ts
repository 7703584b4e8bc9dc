import { VERSION } from "../../platform/version.ts";
import { BUILT_IN } from "../presets.ts";
import { fullMessage, type Result } from "./results.ts";

export function sarif(results: Result[]): string {
  const findings = results.flatMap((result) => result.findings);
  const names = [...new Set(findings.map(({ rule }) => rule))];
  const rules = names.map((id) => {
    const { summary, why } = BUILT_IN.find(({ name }) => name === id) ?? {};
    return {
      id,
      ...(summary && { shortDescription: { text: summary }, fullDescription: { text: why }, help: { text: why } }),
    };
  });
  const run = {
    tool: { driver: { name: "soarctl", version: VERSION, rules } },
    results: findings.map((finding) => ({
      ruleId: finding.rule,
      ruleIndex: names.indexOf(finding.rule),
      level: finding.severity === "notice" ? "note" : finding.severity,
      message: { text: fullMessage(finding) },
      locations: [
        {
          physicalLocation: { artifactLocation: { uri: uriOf(finding.file) }, region: { startLine: finding.line } },
          ...(finding.block && { logicalLocations: [{ name: finding.block, kind: "function" }] }),
        },
      ],
    })),
  };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}

function uriOf(path: string): string {
  const [, drive = "", rest = ""] = /^([A-Za-z]:(?=\/))?(.*)$/s.exec(path) ?? [];
  const encoded = rest.split("/").map(encodeURIComponent).join("/");
  return rest.startsWith("/") ? `file://${drive && "/"}${drive}${encoded}` : encoded;
}
