// All that the simulation assumes of SOAR without evidence from its manuals or from a real run. The code that rests on a
// guess names it in a call of `assume` or, if no run can tell that it mattered, in a comment.

/** A run lists one of these whenever it applies, since it decides which blocks run or how the run ends. */
const OF_FLOW = {
  "no-parameters": "An action or function with no parameters logs an error and never calls back.",
  "no-parameters-needed": "An action that was given no parameters in the editor runs once.",
  "partial-failure": "An action fails only if every one of its results failed.",
  "duplicate-parameters": "Identical sets of parameters run once.",
  "action-limit": "An action past the limit logs an error, never calls back and fails the run.",
  "after-exception": "After an exception the calling blocks stop too, but pending callbacks and on_finish still run.",
  "function-exception": "An exception in a custom function fails its result and the run, and the callback still fires.",
  "child-status": "A child that is waited for passes its failure on to its parent.",
  "loop-condition": "A loop's exit condition works as a decision does, on the last pass alone.",
  discontinue: "After discontinue() the current blocks finish, and no callback fires.",
} as const;

/** A run lists one of these when a filter, decision or loop rests on it. */
const OF_DATA = {
  "no-rows": "A comparison over no rows is false, even with != or not in.",
  "empty-wildcard": "* over an empty or missing list gives one None.",
  "sibling-lists": "Lists that are read together pair up by position, and short ones are padded with None.",
  "mixed-sources": "Sources that are read together pair up by position.",
  "scalar-input": "An input or output that is no list gives one row, and an absent one gives one None.",
  "returned-list": "A list that a function returns is read as data.*.key and as data.key alike.",
  "result-artifacts": "A block's artifacts are those that its parameters' contexts name.",
  "one-finding": "finding: gives one row.",
  "added-artifacts": "Artifacts that are added during a run are in its scope.",
  "numeric-text": "Text that spells a number compares as that number.",
  "boolean-text": 'The texts "true" and "false" equal True and False.',
  "none-order": "Ordering against None, or between unlike values, is false and does not raise.",
  "any-piece": "A value that the delimiter splits matches if any piece does.",
  "list-cell": "A custom list matches on any whole cell.",
  "other-source": "A comparison on another source than the rest is a plain yes or no.",
  "matching-items": "A filter keeps only the matching items of a result's lists, and `and` must hold on one item.",
  "unary-operator": "Operators such as `is empty` mean what they say.",
  "unset-format": "A format that never ran reads as None.",
  "after-timeout": "A prompt that timed out has no answers.",
} as const;

/** These shape every run alike, so none lists them. */
const OF_SHAPE = {
  "queued-callbacks": "No callback fires before the current blocks return, and results arrive as they were started.",
  "callback-arguments": "A callback gets five arguments by position, and the others only if it accepts them.",
  copies: "The handle and the container are JSON copies, so a container that was read before a change is stale.",
  "on-finish": "on_finish runs once, when nothing is pending, and its summary is a sentence.",
  "result-shape": "There is one callback for a call, with one entry for each asset or function, which names its run.",
  "child-data": "A child has its own run data, and its last save of outputs wins.",
  "text-answers": "A prompt's answers are text.",
  "flat-collect": "collect() gives a flat list for one datapath, and rows for a list of them.",
  "format-columns": "Inside %%, columns pair by position, a single value repeats, and short ones are padded with None.",
  "format-values": "Lists and dicts print as Python prints them, and a code block's list counts as several values.",
  "concatenate-none": "concatenate() drops arguments that are None.",
  "quiet-failures": "A change that cannot be made returns False and a message, and does not raise.",
  "inert-arguments": "playbook_block() and conditions_dps change nothing.",
} as const;

export const GUESSES = { ...OF_FLOW, ...OF_DATA, ...OF_SHAPE };

export type GuessId = keyof typeof OF_FLOW | keyof typeof OF_DATA;

export function decidesFlow(id: GuessId): boolean {
  return id in OF_FLOW;
}
