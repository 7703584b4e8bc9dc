// Makes the change between two versions of a generated function in a hand-written one, where the tree shows one place for it.
import { diffArrays } from "diff";
import {
  bodyOf,
  boundNames,
  calleeName,
  counterpartsIn,
  descendantsOf,
  type Entry,
  entriesOf,
  expressionOf,
  handedTo,
  isAlike,
  keyOf,
  outerNames,
  statementsOf,
} from "../analysis/statements.ts";
import { type PythonFacts, readPython } from "../languages/python/read.ts";
import type { Node } from "../languages/python/tree.ts";
import { shorten } from "../platform/text.ts";
import { Rewrite } from "./rewrite.ts";

/** Its message ends the sentence "The code cannot follow, since …". */
export class CannotFollow extends Error {}

const shown = ({ text }: { text: string }) => `\`${shorten(text.trim().split("\n", 1)[0] ?? "", 70)}\``;

/** `old` and `now` are generated, and `own` is hand-written. A change that `own` already has is left alone. */
export function carried(old: string, now: string, own: string): string {
  const [before, after, written] = [old, now, own].map((text) => readPython(text)) as Three<PythonFacts>;
  const name = after.definitions[0]?.name.text ?? "";
  const [was, is] = [before, after].map(({ definitions }) => definitions[0]?.node.child("Body"));
  if (!was || !is || isAlike(was, is)) return own;
  const body = bodyOf(written, name);
  if (!body) throw new CannotFollow(`it does not define \`${name}\``);
  const rewrite = new Rewrite(own, now, old);
  new Carrier(rewrite, written).inBody(was, is, body);
  const result = rewrite.result();
  if (result !== own) assertValuesArrive([was, is, body], written);
  assertNamesHold(before, after, written, readPython(result));
  return result;
}

type Three<Value> = [old: Value, now: Value, own: Value];

/** The statements that one version has between two that both have. */
interface Gap {
  removed: Node[];
  added: Node[];
  previous?: Node;
  next?: Node;
}

class Carrier {
  constructor(
    private readonly rewrite: Rewrite,
    private readonly written: PythonFacts,
  ) {}

  inBody(old: Node, now: Node, own: Node): void {
    const [was, is] = [statementsOf(old), statementsOf(now)];
    const find = counterpartsIn(own, [...was, ...is]);
    const gaps: Gap[] = [{ removed: [], added: [] }];
    let [from, to] = [0, 0];
    for (const { added, removed, count } of diffArrays(was.map(keyOf), is.map(keyOf))) {
      for (let left = count; left > 0; left -= 1) {
        const gap = gaps.at(-1) as Gap;
        if (removed) gap.removed.push(was[from++] as Node);
        else if (added) gap.added.push(is[to++] as Node);
        else {
          const [a, b] = [was[from++], is[to++]] as [Node, Node];
          if (!isAlike(a, b)) this.inStatement(a, b, onlyOne(find(a), a));
          gap.next = a;
          gaps.push({ removed: [], added: [], previous: a });
        }
      }
    }
    const leaving = new Set(gaps.flatMap(({ removed }) => removed.flatMap(find)));
    const isThere = (statement: Node) => {
      const found = find(statement).filter((other) => !leaving.has(other));
      const isSame = (other: Node) => handedTo(statement) !== undefined || isAlike(other, statement);
      if (found[0] && !found.some(isSame)) throw new CannotFollow(`it already has ${shown(found[0])}`);
      return found.length > 0;
    };
    for (const gap of gaps)
      this.inGap({ ...gap, added: gap.added.filter((one) => !isThere(one)) }, gap, own, old, find);
  }

  private inGap(gap: Gap, whole: Gap, own: Node, old: Node, find: (generated: Node) => Node[]): void {
    const [removed, added] = [[...gap.removed], [...gap.added]];
    let place: Node | undefined;
    // A call that now goes elsewhere keeps its place and its arguments.
    while (removed[0] && added[0] && added.length <= removed.length && handedTo(removed[0]) && handedTo(added[0])) {
      const [a, b] = [removed.shift(), added.shift()] as [Node, Node];
      this.inStatement(a, b, onlyOne(find(a), a));
    }
    for (const statement of removed) {
      const found = find(statement);
      const isSelfContained = expressionOf(statement) && calleeName(expressionOf(statement)) !== "parameters.append";
      if (found.length === 0 && added.length === 0 && (isSelfContained || whole.added.length > 0)) continue;
      const counterpart = onlyOne(found, statement);
      if (!handedTo(statement) && !isAlike(counterpart, statement))
        throw new CannotFollow(`${shown(counterpart)} would go, and was changed by hand`);
      if (place && added.length > 0 && place.parent !== counterpart.parent)
        throw new CannotFollow(`${shown(place)} and ${shown(counterpart)} no longer stand together`);
      if (!place && added.length > 0) this.rewrite.insertBefore(alone(counterpart, this.rewrite), added);
      this.rewrite.remove(alone(counterpart, this.rewrite), statement);
      place ??= counterpart;
    }
    if (!place && added[0]) this.insert(added, gap, own, old, find);
  }

  /** As late as the generated order allows, so that hand-written lines above still run first. */
  private insert(added: Node[], { previous, next }: Gap, own: Node, old: Node, find: (one: Node) => Node[]): void {
    const noPlace = new CannotFollow(`it shows no single place for ${shown(added[0] as Node)}`);
    const returns = (body: Node) => descendantsOf(body).filter(({ type }) => type === "ReturnStatement");
    const isHandover = added.some(handedTo);
    const isBesideAnother = [previous, next].some((one) => one && handedTo(one) && find(one)[0]?.parent === own);
    const last = statementsOf(own).at(-1) as Node;
    const early = (body: Node) => returns(body).filter((one) => one !== statementsOf(body).at(-1)).length;
    if (isHandover && early(own) > early(old) && !isBesideAnother) throw noPlace;
    const found = next ? find(next) : [];
    if (found.length === 0 && (!next || next.type === "ReturnStatement") && last.type !== "ReturnStatement") {
      this.rewrite.insertAfter(alone(last, this.rewrite), added);
      return;
    }
    let [anchor, another] = next ? found : [last];
    if (!anchor || another || (isHandover && anchor.parent !== own)) throw noPlace;
    while (anchor.parent && anchor.parent !== own) anchor = anchor.parent;
    this.rewrite.insertBefore(alone(anchor, this.rewrite), added);
  }

  private inStatement(old: Node, now: Node, own: Node): void {
    if (isAlike(own, now)) return;
    this.rewrite.followComment(old, now, own);
    const values = [old, now, own].map(expressionOf);
    if (values.every(Boolean)) {
      this.inValue(...(values as Three<Node>));
      return;
    }
    // An `if` or a `for`: its heading, then its body. What was added after that, such as an `else`, stays.
    const parts = [old, now, own].map(({ children }) => children) as Three<Node[]>;
    if (parts[0].length !== parts[1].length) throw differs(old, own);
    for (const [at, part] of parts[0].entries()) {
      const [later, written] = [parts[1][at] as Node, parts[2][at]];
      if (isAlike(part, later)) continue;
      if (!written || (part.type === "Body") !== (written.type === "Body")) throw differs(old, own);
      if (part.type === "Body") this.inBody(part, later, written);
      else this.inValue(part, later, written);
    }
  }

  private inValue(old: Node, now: Node, own: Node): void {
    if (isAlike(old, now) || isAlike(own, now)) return;
    const isKeyed = old.type === now.type && (old.type === "CallExpression" || old.type === "DictionaryExpression");
    if (isKeyed && own.type === old.type) this.inEntries(old, now, own);
    else if (isAlike(own, old)) this.rewrite.replace(own, now);
    else this.inValue(old, now, this.standIn(old, own));
  }

  /** The value of a variable that serves only this place, or the same call inside a longer expression. */
  private standIn(old: Node, own: Node): Node {
    const [first, second, third] = this.written.names.filter(({ name }) => name === own.text);
    if (first?.value && second?.node === own && !third) return first.value;
    const name = calleeName(old);
    const [call, another] = descendantsOf(own).filter((node) => name && node !== own && calleeName(node) === name);
    if (!call || another) throw differs(old, own);
    return call;
  }

  private inEntries(old: Node, now: Node, own: Node): void {
    if (old.type === "CallExpression") {
      const callees = [old, now, own].map(({ children }) => children[0]) as Three<Node>;
      this.inValue(...callees);
    }
    const [was, is, has] = [old, now, own].map(entriesOf) as Three<Map<string, Entry>>;
    const [added, removed]: [Entry[], Entry[]] = [[], []];
    for (const key of new Set([...was.keys(), ...is.keys()])) {
      const [a, b, written] = [was.get(key), is.get(key), has.get(key)];
      if (a && b && isAlike(a.value, b.value)) continue;
      if (!written && (has.has("*") || (a && b))) throw new CannotFollow(`${shown(own)} does not spell out \`${key}\``);
      if (a && b && written) this.inValue(a.value, b.value, written.value);
      else if (!written) added.push(...(b ? [b] : []));
      else if (!isAlike(written.value, (a ?? (b as Entry)).value))
        throw differs((a ?? (b as Entry)).value, written.value);
      else if (a && written.first === written.value) throw differs(old, own);
      else if (a) removed.push(written);
    }
    if (added.length === 0 && removed.length === 0) return;
    if (removed.length < has.size) this.rewrite.changeEntries([...has.values()], added, removed);
    else this.rewrite.replace(own, now);
  }
}

function differs(generated: Node, own: Node): CannotFollow {
  return new CannotFollow(`it has ${shown(own)} where the canvas had ${shown(generated)}`);
}

function onlyOne([first, second]: Node[], generated: Node): Node {
  if (first && !second) return first;
  throw new CannotFollow(`it has ${first ? "more than one" : "no"} statement like ${shown(generated)}`);
}

function alone(statement: Node, rewrite: Rewrite): Node {
  if (rewrite.isAlone(statement)) return statement;
  throw new CannotFollow(`${shown(statement)} shares its line with other code`);
}

/** The statements that assign or alter each variable. */
function writesIn(body: Node): Map<string, Node[]> {
  const writes = new Map<string, Node[]>();
  for (const statement of descendantsOf(body)) {
    const isAssignment = statement.type === "AssignStatement" || statement.type === "UpdateStatement";
    const isAltering =
      statement.type === "ExpressionStatement" && !calleeName(statement.children[0])?.startsWith("phantom.");
    const target = (isAssignment || isAltering) && descendantsOf(statement).find(({ children }) => !children[0]);
    if (target && !handedTo(statement)) writes.set(target.text, [...(writes.get(target.text) ?? []), statement]);
  }
  return writes;
}

/** A changed value counts only if nothing overwrites it, and the platform is still given it. */
function assertValuesArrive(bodies: Three<Node>, written: PythonFacts): void {
  const [was, is, has] = bodies.map(writesIn) as Three<Map<string, Node[]>>;
  const among = (list: Node[]) => (node: Node) => list.some((other) => isAlike(node, other));
  for (const name of new Set([...was.keys(), ...is.keys()])) {
    const [before = [], after = [], own = []] = [was.get(name), is.get(name), has.get(name)];
    if (before.length === after.length && before.every(among(after))) continue;
    const kept = before.filter(among(after));
    const isOwnWay = own.length > Math.max(before.length, after.length) || !kept.every(among(own));
    if (isOwnWay) throw new CannotFollow(`it sets \`${name}\` in a way of its own`);
    const passes = (call: Node) => descendantsOf(call).some(({ text, next }) => text === name && next?.text !== "=");
    for (const call of descendantsOf(bodies[1])) {
      const api = calleeName(call);
      if (!api?.startsWith("phantom.") || !passes(call) || before.length === 0) continue;
      const calls = written.calls.filter((one) => one.name === api);
      if (!api.startsWith("phantom.save_") && !calls.some(({ node }) => passes(node)))
        throw new CannotFollow(`it does not give \`${name}\` to \`${api}\``);
    }
  }
}

/** What the change took away must be gone from the result, and what it brought in must be defined there. */
function assertNamesHold(before: PythonFacts, after: PythonFacts, written: PythonFacts, result: PythonFacts): void {
  const outer = (facts: PythonFacts) => new Set(outerNames(facts).map(({ text }) => text));
  const [was, is, had, has] = [outer(before), outer(after), outer(written), outer(result)];
  const local = new Set([...boundNames(before), ...boundNames(after)]);
  const isModule = (name: string) => before.names.some((one) => one.name === name && one.dotted !== name);
  for (const name of has) {
    if (local.has(name) && !had.has(name)) throw new CannotFollow(`it would use \`${name}\` without setting it`);
    if (was.has(name) && !is.has(name) && !isModule(name) && !["list", "set", "all", "timedelta"].includes(name))
      throw new CannotFollow(`it also reaches \`${name}\` in a way of its own`);
  }
}
