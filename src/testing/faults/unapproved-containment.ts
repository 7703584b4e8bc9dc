// Containment that follows a prompt, and runs without a yes.
import { dictOf, listOf, str } from "../../run/soar/values.ts";
import { choicesOf } from "../generate/scenarios/fill.ts";
import { withValue } from "../generate/scenarios/paths.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { type Call, containmentIn, nameOfCall } from "./containment.ts";
import type { Fault } from "./fault.ts";
import { withLast } from "./order-dependent.ts";
import { keeping } from "./shrink.ts";
import type { Survey } from "./survey.ts";
import { namesContainment } from "./verbs.ts";

const REFUSAL = /^(no|deny|denied|reject(ed)?|decline|refuse|cancel|do not|don't)\b/i;
const APPROVAL = /^(yes|approve|accept|confirm|proceed|ok)/i;

export async function* unapprovedContainment(survey: Survey): AsyncGenerator<Fault> {
  /** What the prompt's own result set off, before any other prompt was answered. */
  const containedAfter = (trial: Trial | undefined, prompt: string): Call[] => {
    if (!trial) return [];
    const isResult = (block: string) => trial.calls.get(block) === "prompt";
    const results = trial.all.flatMap(({ event, block }, at) =>
      event === "result" && isResult(block) ? { block, at } : [],
    );
    const own = results.findIndex(({ block }) => block === prompt);
    const after = own < 0 ? [] : trial.all.slice(results[own]?.at, results[own + 1]?.at);
    return containmentIn(trial, survey.graph).filter((call) => after.includes(call));
  };
  const faultOf = (trial: Trial, prompt: string, call: Call, when: string, remedy: string): Fault => ({
    rule: "unapproved-containment",
    block: call.block,
    message: `when ${prompt} ${when}, ${nameOfCall(call)} still runs; ${remedy}`,
    repeats: { rules: ["untested-prompt", "unknown-answer"] },
    isGuess: true,
    trial,
    fits: keeping(trial.scenario, ["mocks", prompt], ["order"]),
    showsIn: (other) => containedAfter(other, prompt).some(({ block }) => block === call.block),
  });

  for (const usual of survey.usualDays.filter((trial) => containmentIn(trial, survey.graph).length > 0))
    for (const { block: prompt, questions, message, playbook } of usual.run.prompts) {
      if (playbook !== survey.program.name) continue;
      const answering = (mock: object) => survey.runFilled(withValue(withLast(usual), ["mocks", prompt], mock), usual);
      const given = listOf(dictOf(usual.scenario.mocks?.[prompt]).answers);
      const answersLike = (pattern: RegExp) =>
        questions.map((one, at) => choicesOf(one).find((choice) => pattern.test(choice)) ?? given[at] ?? "answer");
      const asksConsent = questions.some((one) => choicesOf(one).some((choice) => REFUSAL.test(choice)));
      const agreed = containedAfter(await answering({ answers: answersLike(APPROVAL) }), prompt);
      const isAgreed = (call: Call) => agreed.some(({ block }) => block === call.block);

      const refused = asksConsent ? await answering({ answers: answersLike(REFUSAL) }) : undefined;
      const asksToContain = [message, ...questions.map((one) => str(one.prompt))].some(proposesContainment);
      // "No" to "Is this harmless?" is a reason to contain.
      for (const call of containedAfter(refused, prompt))
        if (refused && (isAgreed(call) || (asksToContain && agreed.length === 0)))
          yield faultOf(refused, prompt, call, "is refused", "let it run only if the answer is the one that agrees");

      const expired = await answering({ timeout: true });
      if (!expired || plansForTimeout(expired, prompt)) continue;
      for (const call of containedAfter(expired, prompt))
        if (isAgreed(call) || containedAfter(refused, prompt).some(({ block }) => block === call.block))
          yield faultOf(
            expired,
            prompt,
            call,
            "times out",
            "test for the answer that agrees, and not against the others",
          );
    }
}

/** Its question, and not the report before it. */
function proposesContainment(text: string): boolean {
  return (text.match(/(?<![^.?!\n])[^.?!\n]*\?/g) ?? []).some(namesContainment);
}

/** A branch that is taken because the prompt failed was drawn for that case. */
function plansForTimeout(trial: Trial, prompt: string): boolean {
  return trial
    .events("condition")
    .some(
      ({ holds, comparisons }) =>
        holds &&
        comparisons.some(
          ({ left, holds }) => holds && "datapath" in left && left.datapath === `${prompt}:action_result.status`,
        ),
    );
}
