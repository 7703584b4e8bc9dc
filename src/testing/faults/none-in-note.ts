// The word None in what an analyst reads.
import type { Trial } from "../generate/scenarios/trial.ts";
import type { Fault } from "./fault.ts";
import { nonesAt, type Outlet, remedyFor } from "./nones.ts";
import type { Survey } from "./survey.ts";

/** By how the trace words the change. */
const WRITTEN = { "added the note": "the note", commented: "the comment", pinned: "the pin" };

function outletsOf(trial: Trial): Outlet[] {
  return trial.all.flatMap((event): Outlet | Outlet[] => {
    if (event.event === "prompt") return { event, subject: "the prompt", value: event.message };
    // Many teams write their notes through a custom function, such as the one that updates a task.
    if (event.event === "call" && event.kind === "function")
      return event.inputs.flatMap(({ note_content: value }) => (value ? { event, subject: "the note", value } : []));
    if (event.event !== "change") return [];
    const [, subject] = Object.entries(WRITTEN).find(([start]) => event.text.startsWith(start)) ?? [];
    return subject ? { event, subject, value: event.text } : [];
  });
}

export function* nonesInNotes(survey: Survey): Generator<Fault> {
  for (const found of nonesAt(outletsOf, survey)) {
    const { when, subject, source, mishap, isFiltered, fault } = found;
    // A report on the right artifacts may well say that one of their fields is empty.
    if (mishap === "no-field" && isFiltered) continue;
    yield { ...fault, rule: "none-in-note", message: `${when}${subject} prints None${source}; ${remedyFor(found)}` };
  }
}
