// A catalogue as the blocks of a playbook see it: through the mapping that a push would apply.
import type { Form } from "../../analysis/forms.ts";
import { didYouMean } from "../../platform/text.ts";
import { calleeOf, isAction } from "../../playbook/blocks.ts";
import type { ActionBlock, Block } from "../../playbook/schema.ts";
import type { NameKind, Rename } from "../../refactor/instance-names.ts";
import type { CallSite, Report, Rule, Subject } from "../rule.ts";
import { type Callable, type Catalogue, requiredOf } from "./catalogue.ts";
import type { WrittenAction } from "./written-actions.ts";

export type LiveRule = Omit<Rule, "check" | "checkFiles"> & {
  check(subject: Subject, instance: Instance): Iterable<Report>;
  /** Runs on each action of a classic playbook. */
  checkClassic?(action: WrittenAction, instance: Instance): Iterable<Report>;
};

export class Instance {
  constructor(
    readonly catalogue: Catalogue,
    readonly rename: Rename,
    /** The playbooks and functions around the subject have yet to be pushed, and will go with it. */
    readonly awaitsSiblings = false,
  ) {}

  /** A name of the source, as messages quote it. */
  quoted(kind: NameKind, name: string): string {
    const mapped = this.rename(kind, name);
    return mapped === name ? `"${name}"` : `"${mapped}" (mapped from "${name}")`;
  }

  asset(name: string) {
    // SOAR keeps assets' names in lower case, and matches them so.
    const wanted = this.rename("assets", name).toLowerCase();
    return this.catalogue.assets?.find((asset) => asset.name.toLowerCase() === wanted);
  }

  /** The apps behind a block's assets, as far as they are known. */
  appsOf(block: ActionBlock) {
    return this.appsBehind(block.data.connectorConfigs ?? []);
  }

  appsBehind(assets: (string | null | undefined)[]) {
    const ids = assets.map((name) => this.asset(name ?? "")?.app);
    return (this.catalogue.apps ?? []).filter(({ id }) => ids.includes(id));
  }

  /** `repo/name` on the instance of the function or playbook that a block calls. */
  calleeOf(block: Block): string | undefined {
    return calleeOf(block)?.replace(/^[^/]*/, (repository) => this.rename("repositories", repository));
  }

  /** The action or custom function that a block calls, if the instance has it. */
  callableOf(block: Block): Callable | undefined {
    if (isAction(block)) {
      return this.appsOf(block)
        .flatMap(({ actions }) => actions)
        .find(({ name }) => name === block.data.action);
    }
    const callee = block.type === "utility" && this.calleeOf(block);
    return callee ? this.catalogue.functions?.find(({ name }) => name === callee) : undefined;
  }

  has({ kind, repository, name }: CallSite): boolean {
    const wanted = `${this.rename("repositories", repository)}/${name}`;
    const { playbooks, functions } = this.catalogue;
    return !!(kind === "playbook" ? playbooks?.includes(wanted) : functions?.some((one) => one.name === wanted));
  }

  /** What this instance's editor would copy into the block. */
  formOf(block: Block): Form | undefined {
    if (block.type === "action") {
      const [app, other] = this.appsOf(block);
      if (!app || other) return undefined;
      const action = app.actions.find(({ name }) => name === block.data.action);
      const details = action && { type: action.type, required: requiredOf(action) };
      return { kind: "action", app: app.name, appId: app.appId ?? undefined, ...details };
    }
    const isCallee = ({ name }: { name: string }) => name === this.calleeOf(block);
    if (block.type === "playbook") {
      const child = this.catalogue.inputPlaybooks?.find(isCallee);
      return child && { kind: "playbook", type: "data", inputs: child.inputs };
    }
    const found = block.type === "utility" ? this.catalogue.functions?.find(isCallee) : undefined;
    // An earlier catalogue has only the names of its inputs.
    if (typeof found?.description !== "string") return undefined;
    const inputs = found.parameters.map(({ name, contains, isList, description, placeholder }) => ({
      name,
      contains,
      isList: isList === true,
      description: description ?? "",
      placeholder: placeholder ?? "",
    }));
    return { kind: "function", description: found.description, inputs };
  }
}

const MOST_CHOICES = 8;

/** The end of a message about an unknown name: the likely one, the few that there are, or else `remedy`. */
export function choices(name: string, known: string[], remedy: string): string {
  const listed = known.length > 0 && known.length <= MOST_CHOICES ? ` There is: ${known.join(", ")}.` : "";
  return `; ${remedy}.${didYouMean(name, known) || listed}`;
}
