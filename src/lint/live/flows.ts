import { type Reference, referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Subject } from "../rule.ts";
import { type Callable, outputAt } from "./catalogue.ts";
import type { Instance } from "./instance.ts";

/** A block's use of what an installed action or custom function gives. */
export interface Flow {
  block: Block;
  reference: Reference;
  producer: Callable;
  /** The part of the datapath that the producer declares. */
  path: string;
  output: ReturnType<typeof outputAt>;
}

/** The platform adds these to every result. */
const UNDECLARED = /^(status|message|success|parameter\.context\b.*|data|data\.\*|summary|parameter|)$/;

export function* flowsOf({ graph, playbook }: Subject, instance: Instance): Iterable<Flow> {
  for (const block of graph.blocks) {
    for (const reference of referencesOf(playbook, block)) {
      const { kind, block: name, path: whole } = reference.datapath;
      const source = graph.named(name ?? "");
      const fits = source?.type === "utility" ? kind === "custom_function_result" : kind === "action_result";
      const producer = source && fits && instance.callableOf(source);
      if (!producer || producer.outputs.length === 0 || UNDECLARED.test(whole)) continue;
      // A function that returns a list is read both with and without the star.
      const path = kind === "action_result" ? whole : whole.replace(/^data\.(\*\.)?/, "");
      const parameters = producer.parameters.map((port) => ({ ...port, name: `parameter.${port.name}` }));
      const declared = [...producer.outputs, ...(kind === "action_result" ? parameters : [])];
      yield { block, reference, producer, path, output: outputAt(declared, path) };
    }
  }
}
