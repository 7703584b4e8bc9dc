// Runs every playbook of some checkouts with no mocks and one artifact: npm run bench -- run-corpus FOLDER [--exceptions]
// A gap is a run that soarctl could not finish, or that ended on a request which nothing answered.
import { Runner } from "../src/run/runner.ts";
import { percent, printTable } from "./corpus-files.ts";
import { ONE_ARTIFACT, playbooksIn } from "./running.ts";

const [folder = ".", option] = process.argv.slice(2);
const runner = new Runner();
const runs = [];
for await (const program of playbooksIn(folder)) {
  if (program instanceof Error) console.log(`unreadable: ${program.message}`);
  else runs.push(runner.run(program, ONE_ARTIFACT).then((result) => ({ program, ...result })));
}
const results = await Promise.all(runs);
runner.close();

type Result = (typeof results)[number];
const isGap = ({ status, exception }: Result) => status === "error" || exception?.type === "ConnectionError";
const hasGraph = ({ program }: Result) => program.functions.on_start?.type !== undefined;
for (const result of results) {
  const { program, message, exception } = result;
  if (isGap(result)) console.log(`gap: ${program.file}: ${message} ${exception?.message ?? ""}`);
  else if (exception && option === "--exceptions")
    console.log(`${exception.file}:${exception.line}: ${exception.type}: ${exception.message} | ${exception.source}`);
}

const row = (name: string, some: Result[]) => [
  name,
  some.length,
  percent(some.filter((result) => !isGap(result)).length, some.length),
  some.filter((result) => result.exception && !isGap(result)).length,
  some.filter(({ stalled }) => stalled.length > 0).length,
];
printTable(
  ["Playbooks", "Number", "With no gap", "Raised", "Ended silently"],
  [
    row("Modern", results.filter(hasGraph)),
    row(
      "Classic, or Python alone",
      results.filter((result) => !hasGraph(result)),
    ),
    row("All", results),
  ],
);
