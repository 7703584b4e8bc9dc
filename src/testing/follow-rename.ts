// Brings test files in step with a rename: their names, their playbooks, what they give and what they expect.
import { basename, dirname, join, resolve } from "node:path";
import { lineAt } from "../platform/text.ts";
import { identifier } from "../playbook/blocks.ts";
import { isCalleeKind, type Member } from "../project/inventory/members.ts";
import { type Follower, type Scene, type TextFile, withStem } from "../project/rename/renaming.ts";
import { withTexts, type YamlText } from "../project/rename/yaml-text.ts";
import { withoutExtension } from "../sources/pair.ts";
import { isUntouched, stamped } from "./generate/stamp.ts";
import { readTestFile, TEST_FILE } from "./test-file.ts";

/** Where a file names each kind of thing, below `given` or `expect`. */
const KEYS = { lists: /^(given|expect)\.lists$/ };
const VALUES = {
  assets: /^expect\.actions\.(.+\.)?assets$/,
  labels: /^(given|expect)\.(container|created)\.label$/,
};

export const renameInTests: Follower = (scene) => {
  const { members, yamlFiles, workspace } = scene;
  const stemOf = (path: string) => withoutExtension(resolve(workspace.root, path)).normalize();
  const byStem = new Map(members.map((member) => [stemOf(member.path), member]));
  return yamlFiles.flatMap(({ path, text }) => {
    const playbook = TEST_FILE.test(path) ? (readTestFile(path, workspace).playbook ?? namedIn(text, path)) : undefined;
    const member = playbook === undefined ? undefined : byStem.get(stemOf(playbook));
    return member ? renamedTest(path, text, member, scene) : [];
  });
};

/** For a file that is not valid YAML, so that it is refused and not passed over. */
function namedIn(text: string, path: string): string | undefined {
  const named = /^playbook: *["']?([^"'\r\n]+)/m.exec(text)?.[1];
  return named && join(dirname(path), named);
}

function renamedTest(path: string, before: string, member: Member, scene: Scene): TextFile {
  const { old, now, port, target, kind } = scene.renaming;
  const isMoved = member === target && !port;
  const change = port
    ? portChange(member, scene)
    : isCalleeKind(kind)
      ? calleeChange(member, scene)
      : sharedChange(scene);
  const body = withTexts(before, path, (found) => {
    const { text, isKey, offset } = found;
    const keys = found.keys[0] === "tests" ? found.keys.slice(1) : found.keys;
    if (isMoved && !isKey && found.place === "playbook") return withStem(text, now);
    const changed = change({ ...found, keys, place: keys.join(".") });
    if (changed === undefined && text === old && !isKey && !port && !isCalleeKind(kind) && keys[0] === "expect")
      scene.unfollowed.push({
        path,
        line: lineAt(before, offset),
        reason: `expects "${old}", which may mean something else`,
      });
    return changed;
  });
  const file = basename(path).normalize();
  const movedTo = isMoved && file.startsWith(`${old}.`) ? join(dirname(path), now + file.slice(old.length)) : undefined;
  return { path, before, after: isUntouched(before) ? restamped(body) : body, movedTo };
}

function restamped(text: string): string {
  const plain = stamped(text.replaceAll("\r\n", "\n").replace(/^.*\n/, ""));
  return text.includes("\r\n") ? plain.replaceAll("\n", "\r\n") : plain;
}

type Change = (found: YamlText) => string | undefined;

function sharedChange({ renaming: { kind, old, now } }: Scene): Change {
  const places: Partial<Record<string, RegExp>>[] = [VALUES, KEYS];
  return ({ text, isKey, place }) => (text === old && places[Number(isKey)]?.[kind]?.test(place) ? now : undefined);
}

/** The calls that a run of the member can make to the thing, as they are spelled, and the members that make them. */
function callsBelow(member: Member, { renaming: { kind, means }, members, graph }: Scene) {
  return members.flatMap((caller) => {
    const references = [...caller.uses[kind]].filter((reference) => means(reference, caller));
    return references.length > 0 && graph.reaching([caller]).includes(member) ? { caller, references } : [];
  });
}

function calleeChange(member: Member, scene: Scene): Change {
  const { old, now } = scene.renaming;
  const calls = callsBelow(member, scene);
  const names = new Set(calls.flatMap(({ references }) => [old, ...references]));
  // A mock goes by a block's name first, and blocks keep theirs.
  const isBlock = [member, ...calls.map(({ caller }) => caller)].some((one) => scene.blocksOf(one).all.has(old));
  return ({ text, isKey, place }) => {
    const isPlace = isKey ? /^(given\.mocks|expect\.callees)$/ : /^expect\.(calls|callees)\.name$/;
    if (!names.has(text) || !isPlace.test(place) || (isKey && isBlock && text === old)) return undefined;
    return text.slice(0, -old.length) + now;
  };
}

function portChange(member: Member, scene: Scene): Change {
  const { old, now, port, target } = scene.renaming;
  const names = new Set<unknown>(
    callsBelow(member, scene).flatMap(({ caller, references }) => [
      ...scene.blocksOf(caller).calling,
      ...references.flatMap((reference) => [reference, basename(reference)]),
    ]),
  );
  const [own, ofCall, inMock] =
    port?.side === "input"
      ? [
          "given.inputs",
          /^expect\.(calls\.inputs|callees\.(parameters|inputs))$/,
          /^(given\.mocks\..+\.when|expect\.callees\..+\.parameters)$/,
        ]
      : ["expect.outputs", undefined, /^given\.mocks\..+\.(outputs|data)$/];
  return ({ text, isKey, place, keys, beside }) => {
    const isSpelled = port?.of === "playbooks" && text === identifier(old);
    if (!isKey || (text !== old && !isSpelled)) return undefined;
    const isMeant =
      (place === own && member === target) ||
      (keys.length === 4 && inMock.test(place) && names.has(keys[2])) ||
      (ofCall?.test(place) && [beside("block")[0], ...beside("name")].some((name) => names.has(name)));
    return !isMeant ? undefined : isSpelled && place !== "given.inputs" ? identifier(now) : now;
  };
}
