// A child or a custom function may return a secret under a name that does not mark it as one. Its own code does.
import { calleesOf } from "../../analysis/calls.ts";
import { UserError } from "../../platform/errors.ts";
import type { SoarClient } from "../../soar/client.ts";
import { valuesIn } from "../../soar/run-values.ts";
import { concealSecretsIn } from "../../sources/conceal.ts";
import type { Concealer } from "../../sources/context.ts";
import { findRemote, type RestType } from "../../sources/instance.ts";
import { download } from "../../sources/playbook-or-function.ts";
import type { Part } from "./expectation.ts";

/** Learns the secrets of what the runs called and got values from, as far as the account may read it. */
export async function concealSecretsOfCallees(soar: SoarClient, parts: Part[], concealer: Concealer): Promise<void> {
  const children = parts
    .flatMap(({ run }) => run.children)
    .flatMap(({ playbook, outputs }) => (Object.keys(valuesIn(outputs)).length > 0 ? Number(playbook) : []));
  const functions = parts.flatMap(({ code, run }) =>
    run.functionRuns.length > 0 ? [...calleesOf(undefined, code.python).functions] : [],
  );
  const learnFrom = (type: RestType) => async (reference: string | number) => {
    try {
      concealSecretsIn([await download(soar, await findRemote(soar, type, reference))], concealer);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  };
  await Promise.all([
    ...[...new Set(children)].map(learnFrom("playbook")),
    ...[...new Set(functions)].map(learnFrom("custom_function")),
  ]);
}
