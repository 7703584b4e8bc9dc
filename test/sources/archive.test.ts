import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { Header, list } from "tar";
import { expect, test } from "vitest";
import { fixture, Scratch } from "../support/cli.ts";

const json = fixture("playbooks/Host_Isolation.json");
const python = fixture("playbooks/Host_Isolation.py");

function tar(members: [path: string, text: string, header?: object][]) {
  const blocks = members.flatMap(([path, text, fields]) => {
    const header = new Header({ path, type: "File", size: Buffer.byteLength(text), mode: 0o644, ...fields });
    header.encode();
    return [header.block as Buffer, Buffer.from(text), Buffer.alloc((512 - (Buffer.byteLength(text) % 512)) % 512)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
const pair = (stem: string): [string, string][] => [
  [`${stem}.py`, python],
  [`${stem}.json`, json],
];

test("pack writes what SOAR exports, twice the same, and unpack undoes it", () => {
  const scratch = new Scratch();
  const name = `Beispiel: ${"länger ".repeat(20)}`;
  for (const [file, text] of pair(name)) scratch.write(file, text);
  const { file } = scratch.json(["pack", `${name}.py`, "--out", "one"]).first;
  const members: [string, number?][] = [];
  list({ file: scratch.path(file), sync: true, onReadEntry: ({ path, mode }) => members.push([path, mode]) });
  expect(members).toEqual([
    [`${name}.py`, 0o660],
    [`${name}.json`, 0o660],
  ]);
  scratch.run(["pack", ".", "--out", "two.tgz"]);
  expect(readFileSync(scratch.path("two.tgz"))).toEqual(readFileSync(scratch.path(file)));
  scratch.run(["unpack", "-", "--out", "back"], { input: readFileSync(scratch.path(file)) });
  expect([scratch.read(`back/${name}.py`), scratch.read(`back/${name}.json`)]).toEqual([python, json]);
});

test.each(["a.tar", "a.tar.gz", "a.TGZ", "unzipped.tgz"])("a hand-made %s gives each playbook in it", (file) => {
  const scratch = new Scratch();
  const bytes = tar([
    ["./top/", "", { type: "Directory" }],
    ["./top/README.md", "hi"],
    ["./top/._One.json", "\0\x05"],
    ...pair("./top/One"),
    ...pair("./top/Two"),
  ]);
  scratch.write(file, /gz$/i.test(file) && file !== "unzipped.tgz" ? gzipSync(bytes) : bytes);
  expect(scratch.json(["drift", file]).result.playbooks).toMatchObject([
    { path: file, name: "One", status: "clean" },
    { path: file, name: "Two", status: "clean" },
  ]);
  scratch.run(["unpack", file, "--out", "out"]);
  expect(readdirSync(scratch.path("out"))).toEqual(["One.json", "One.py", "Two.json", "Two.py"]);
});

test("a folder of archives gives each one's own content", () => {
  const scratch = new Scratch("playbooks");
  scratch.run(["pack", ".", "--out", ".release"]);
  scratch.run(["unpack", ".release", "--out", ".back"]);
  for (const file of ["Host_Isolation.py", "Url_Reputation.json", "custom_functions/defang_url.py"]) {
    expect(scratch.read(`.back/${file}`)).toBe(scratch.read(file));
  }
});

const whole = gzipSync(tar(pair("One")));

test.each([
  ["a cut gzip stream", whole.subarray(0, 400), "cut short"],
  ["a cut tar", gunzipSync(whole).subarray(0, 1500), "cut short"],
  ["a tar cut between members", tar(pair("One").slice(0, 1)).subarray(0, -1024), "cut short"],
  ["an empty file", Buffer.alloc(0), "empty"],
  ["a login page", Buffer.from("<html>".repeat(200)), "not a tar archive"],
  ["a path that climbs", tar(pair("../escape")), "points outside"],
  ["a Windows path that climbs", tar(pair("a\\..\\..\\escape")), "points outside"],
  ["an absolute path", tar(pair("/escape")), "points outside"],
  ["a link", tar([["One.py", "", { type: "SymbolicLink", linkpath: "../escape.py" }], pair("One")[1]]), "is a link"],
  ["too many members", tar(Array.from({ length: 10_001 }, (_, at) => [`${at}.txt`, ""])), "limit of 10000 members"],
  ["a bomb", Buffer.concat(Array(200).fill(gzipSync(Buffer.alloc(2 ** 20)))), "limit of 128 MiB"],
])("%s is refused and nothing is written", (_name, bytes, cause) => {
  const scratch = new Scratch();
  scratch.write("bad.tgz", bytes);
  const { code, first } = scratch.json(["unpack", "bad.tgz", "--out", "out"]);
  expect([code, first.message]).toEqual([2, expect.stringMatching(new RegExp(`bad.tgz.*${cause}`))]);
  expect(readdirSync(scratch.root)).toEqual(["bad.tgz"]);
});

test("unpack follows no link out of its folder, and keeps other content unless forced", () => {
  const scratch = new Scratch();
  scratch.write("a.tar", tar([...pair("sub/One"), ...pair("Two")]));
  scratch.write("out/Two.py", "mine");
  mkdirSync(scratch.path("elsewhere"));
  symlinkSync(scratch.path("elsewhere"), scratch.path("out/sub"), "junction");
  expect(scratch.json(["unpack", "a.tar", "--out", "out"]).statuses).toEqual({ One: "refused", Two: "refused" });
  expect(scratch.read("out/Two.py")).toBe("mine");
  expect(scratch.json(["unpack", "a.tar", "--out", "out", "--force"]).statuses).toEqual({
    One: "refused",
    Two: "written",
  });
  expect(existsSync(scratch.path("elsewhere/One.py"))).toBe(false);
});
