// Which of a scenario's answers a call gets.
import type { JsonObject } from "../../platform/json.ts";
import type { Answer, HttpMock, Scenario } from "../scenario.ts";
import { CannotRun } from "./stops.ts";
import { hasAllOf } from "./values.ts";

const KINDS = {
  action: { noun: "an action", fields: ["data", "summary", "required"] },
  prompt: { noun: "a prompt", fields: ["answers", "timeout"] },
  playbook: { noun: "a child playbook", fields: ["outputs"] },
  function: { noun: "a custom function", fields: ["data", "outputs"] },
};
const SHARED_FIELDS = ["when", "status", "message"];

export class Mocks {
  private readonly byName: Map<string, Answer[]>;
  private readonly http: HttpMock[];
  private readonly used = new Set<Answer | HttpMock>();

  constructor({ mocks = {}, http = [] }: Scenario) {
    this.http = http;
    this.byName = new Map(Object.entries(mocks).map(([name, answers]) => [name, [answers].flat()]));
  }

  /** From under the first name that has an answer that fits. */
  take(kind: keyof typeof KINDS, names: string[], parameters: JsonObject): Answer | undefined {
    for (const name of names) {
      const fitting = this.byName.get(name)?.filter(({ when }) => !when || hasAllOf(parameters, when)) ?? [];
      const answer = this.next(fitting);
      if (!answer) continue;
      assertSuits(kind, name, answer);
      return answer;
    }
    return undefined;
  }

  takeHttp(fits: (mock: HttpMock) => boolean): HttpMock | undefined {
    return this.next(this.http.filter(fits));
  }

  /** The first that is unused, or else the last. */
  private next<Mock extends Answer | HttpMock>(fitting: Mock[]): Mock | undefined {
    const mock = fitting.find((one) => !this.used.has(one)) ?? fitting.at(-1);
    if (mock) this.used.add(mock);
    return mock;
  }

  unused(): string[] {
    return [...this.byName].filter(([, answers]) => !answers.some((one) => this.used.has(one))).map(([name]) => name);
  }
}

function assertSuits(kind: keyof typeof KINDS, name: string, answer: Answer): void {
  const { noun, fields } = KINDS[kind];
  const stray = Object.keys(answer).find((field) => !fields.includes(field) && !SHARED_FIELDS.includes(field));
  if (stray === undefined) return;
  const message = `This mock answers ${noun}, which has no "${stray}". Use ${fields.join(", ")}, status or message.`;
  throw new CannotRun(`mocks.${name}: ${message}`, { path: ["mocks", name], message });
}
