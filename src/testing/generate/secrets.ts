// Tells which texts of a run must stay out of a test file, since that is committed and shown in CI's logs.
import { SHORTEST } from "../../languages/secrets/credentials.ts";
import { holdsNoSecret, maskNamedValues } from "../../languages/secrets/named-values.ts";
import { isSecretName, namePatterns } from "../../languages/secrets/names.ts";
import { maskShapes } from "../../languages/secrets/shapes.ts";
import { type Secret, secretsIn } from "../../lint/secrets.ts";
import type { Scenario } from "../../run/scenario.ts";
import { lastKey, leavesOf } from "./scenarios/paths.ts";

const { hint } = namePatterns([]);
const BASE64 = /[\w+/-]{8,}/g;

export class Secrets {
  private readonly known = new Set<string>();

  private code = "";

  learn(found: Secret[]): void {
    for (const { value } of found) this.known.add(value);
  }

  learnFromCode(python: string): void {
    this.code += python;
    this.learn(secretsIn(python));
  }

  /** What is sent under a secret's name is one, unless the scenario gave it. It may be sent elsewhere too. */
  learnFromData(data: unknown, scenario: Scenario): void {
    const given = new Set([...leavesOf(scenario)].map(([, value]) => value));
    const learn = (value: string) => {
      if (value.length >= SHORTEST && !given.has(value) && !holdsNoSecret(value)) this.known.add(value);
      return value;
    };
    for (const [path, value] of leavesOf(data)) {
      if (typeof value !== "string" || given.has(value)) continue;
      if (isSecretName(lastKey(path))) learn(value);
      maskShapes(value, learn);
      maskNamedValues(value, hint, isSecretName, learn);
    }
  }

  /** A value that the code compares with a field such as `password` is one too. */
  allows(scenario: Scenario): boolean {
    for (const [path, value] of leavesOf(scenario))
      if (
        typeof value === "string" &&
        value.length >= SHORTEST &&
        isSecretName(lastKey(path)) &&
        this.code.includes(value)
      )
        this.known.add(value);
    return !this.isIn(scenario);
  }

  /** In a key or a text at any depth, as it is or encoded for a URL or a header. */
  isIn(data: unknown): boolean {
    if (this.known.size === 0) return false;
    const text = JSON.stringify(data) ?? "";
    const decoded = (text.match(BASE64) ?? []).map((word) => Buffer.from(word, "base64").toString());
    const unescaped = text.replace(/%([\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
    const forms = [text, unescaped, ...decoded].join("\n");
    return [...this.known].some(
      (secret) => forms.includes(secret) || forms.includes(JSON.stringify(secret).slice(1, -1)),
    );
  }
}
