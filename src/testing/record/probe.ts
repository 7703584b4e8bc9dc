// Reads the answers that the playbooks of examples/probe log, on an instance and in the simulation.
import { GUESSES } from "../../run/soar/guesses.ts";

const ANSWER = /soarctl probe \| ([\w-]+) \| (.+?) \| (.*)/;

/** A question that is logged from a callback has no line if that never ran. */
const NO_LINE = "it did not happen";

export interface ProbeAnswer {
  guess: string;
  /** The guess in words. */
  assumption?: string;
  question: string;
  soar: string;
  simulation: string;
}

function answersIn(log: string[]): Map<string, string> {
  const found = log.flatMap((line) => [ANSWER.exec(line) ?? []]).filter((match) => match.length > 0);
  return new Map(found.map(([, guess, question, answer = ""]) => [`${guess}|${question}`, answer.trim()]));
}

/** Undefined for a run of any other playbook. */
export function probeAnswers(soarLog: string[], simulatedLog: string[]): ProbeAnswer[] | undefined {
  const [real, simulated] = [answersIn(soarLog), answersIn(simulatedLog)];
  if (real.size === 0) return undefined;
  return [...new Set([...simulated.keys(), ...real.keys()])].map((key) => {
    const [guess = "", question = ""] = key.split(/\|(.*)/);
    const assumption = Object.hasOwn(GUESSES, guess) ? GUESSES[guess as keyof typeof GUESSES] : undefined;
    return { guess, assumption, question, soar: real.get(key) ?? NO_LINE, simulation: simulated.get(key) ?? NO_LINE };
  });
}
