// The word None in what an analyst reads.
import type { Trial } from "../generate/scenarios/trial.ts";
import type { Fault } from "./fault.ts";
import { nonesAt, type Outlet, remedyFor } from "./nones.ts";
import type { Survey } from "./survey.ts";

/** By how the trace words the change. */
const WRITTEN = { "added the note": "the note", commented: "the comment", pinned: "the pin" };

function outletsOf(trial: Trial): Outlet[] {
  return trial.all.flatMap((event) => {
    if (event.event === "prompt") return { event, subject: "the prompt", value: event.message };
    if (event.event !== "change") return [];
    const [, subject] = Object.entries(WRITTEN).find(([start]) => event.text.startsWith(start)) ?? [];
    return subject ? { event, subject, value: event.text } : [];
  });
}

export function* nonesInNotes(survey: Survey): Generator<Fault> {
  for (const found of nonesAt(outletsOf, survey)) {
    const { event, when, subject, source, mishap, trial, keeps, repeats, showsIn } = found;
    // A report of a playbook's inputs is right to say that one was not given.
    if (mishap === "no-input") continue;
    const message = `${when}${subject} prints None${source}; ${remedyFor(found)}`;
    yield { rule: "none-in-note", block: event.block, message, isGuess: true, trial, keeps, repeats, showsIn };
  }
}
