// Prompts and manual tasks. Their results look like an action's.
import { type JsonObject, objectsIn } from "../../../platform/json.ts";
import type { Prompt } from "../../result.ts";
import { callBack, complete, launch } from "../lifecycle.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import { BASE_URL, guidOf, USER } from "../records.ts";
import { dictOf, isNone, listOf, str, textOf } from "../values.ts";
import { appRunOf } from "./actions.ts";
import { type Api, takes } from "./call.ts";

const DEFAULT_MINUTES = 30;

function ask(args: JsonObject, run: PlaybookRun): number | undefined {
  const to = textOf(args.user) ?? textOf(args.role) ?? null;
  const isExternal = !isNone(args.dispatch_callback);
  if (to === null && !isExternal) {
    run.log("error", "The prompt has no user or role to ask.");
    run.stall("no-recipient", "The prompt had no recipient, so it was never sent and never called back.");
    return undefined;
  }
  const message = str(args.message ?? "");
  const questions = isNone(args.options) ? objectsIn(args.response_types) : [{ prompt: "", options: args.options }];
  const launched = launch(run, "action", "prompt", args);
  const minutes = Number(args.respond_in_mins ?? DEFAULT_MINUTES);
  const prompt: Prompt = { ...run.place, to, message, questions, minutes, status: "pending", answers: [] };
  run.instance.journal.prompts.push(prompt);
  run.note({ event: "prompt", to, message });

  const parameter = {
    message,
    to,
    ttl: minutes,
    ...(isExternal && { secure_link: `${BASE_URL}/prompt/${guidOf(`prompt ${launched.id}`)}` }),
    context: { artifact_id: 0, guid: guidOf(`${launched.id}`), parent_action_run: [] },
  };
  const resultsWith = (result: JsonObject) => [
    appRunOf(run, launched, "", [{ parameter, data: [], summary: {}, ...result }]),
  ];
  if (isExternal) {
    launched.results = resultsWith({ status: "pending", message: "" });
    callBack(run, args.dispatch_callback, [], { container: run.containerArgument });
  }

  const mock = run.instance.mocks.take("prompt", [launched.name, run.block], { message, to });
  const expires = !mock || mock.timeout === true;
  if (!mock) run.madeUp("prompt", launched.name, "Nobody answered the prompt, so it timed out.");
  run.later(expires ? minutes * 60_000 : 0, () => {
    run.openStep("arrive");
    const status = expires ? "failed" : (mock.status ?? "success");
    // Guess: text-answers.
    const answers = status === "success" ? listOf(mock?.answers).map((answer) => str(answer ?? "")) : [];
    Object.assign(prompt, { status: status === "success" ? "answered" : "expired", answers });
    const outcome = mock?.message ?? (expires ? "The prompt timed out." : "");
    run.note({
      event: "result",
      status,
      origin: mock ? "mock" : "made-up",
      message: outcome,
      value: expires ? undefined : answers,
    });
    warnOfStrayAnswers(run, prompt);
    if (status === "failed") run.fail(`The prompt of ${launched.name} was not answered.`);
    const summary =
      status === "success" ? { responses: answers, response: answers[0], user: to, responder_email: USER.email } : {};
    complete(run, launched, status, resultsWith({ status, message: outcome, summary }), args);
  });
  return launched.id;
}

function warnOfStrayAnswers(run: PlaybookRun, { questions, answers }: Prompt): void {
  for (const [at, answer] of answers.entries()) {
    const choices = listOf(dictOf(questions[at]?.options).choices).map(str);
    if (choices.length > 0 && !choices.includes(answer))
      run.note({ event: "warning", text: `Nobody could answer "${answer}": the choices are ${choices.join(", ")}.` });
  }
}

export const PROMPTS: Api = {
  // The shim has filled the message, as it does a format's.
  _prompt: takes("", ask),
  task: takes("user message respond_in_mins callback name", (args, run) => ask({ respond_in_mins: 0, ...args }, run)),
};
