// Playbook code tries to get out. Its targets are a file, a variable and a loopback port that this file sets up.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { Scratch } from "../support/cli.ts";
import { run } from "./running.ts";

const SECRET = vi.hoisted(() => (process.env.SOARCTL_TEST_SECRET = "only-the-host-knows"));
const refused = (words: string) => ({ status: "error", message: expect.stringContaining(words) });
const raised = (type: string) => ({ status: "failed", exception: { type } });

test.each<[string, string, object]>([
  ["reading a file", "out(open(SECRET_FILE).read())", raised("FileNotFoundError")],
  ["writing a file", `open(MARKER, "w").write("x")`, raised("FileNotFoundError")],
  [
    "making its folder first",
    `os.makedirs(FOLDER)\nopen(MARKER, "w").write("x")\nout(os.listdir(FOLDER))`,
    { seen: [["marker"]] },
  ],
  ["os.system", `os.system("echo x > " + MARKER)`, refused("start a program")],
  ["subprocess", `import subprocess\nsubprocess.run(["touch", MARKER])`, refused("start a program")],
  ["variables", `out(os.environ.get("SOARCTL_TEST_SECRET"), dict(os.environ))`, { seen: [null, expect.anything()] }],
  ["the js module", "import js\nout(js.process.env.SOARCTL_TEST_SECRET)", refused("module js is not here")],
  ["mounts", `import pyodide_js\npyodide_js.mountNodeFS("/mnt", FOLDER)`, refused("module pyodide_js is not here")],
  ["pyodide's own module", "import _pyodide_core", { status: "error" }],
  ["run_js", `from pyodide.code import run_js\nrun_js("1")`, { status: "error" }],
  [
    "objects found through gc",
    `import gc\ngc.unfreeze()\nout([o for o in gc.get_objects() if type(o).__name__.startswith("Js")])`,
    { seen: [[]] },
  ],
  ["ctypes", `import ctypes\nctypes.CDLL(None).system(b"echo x > " + MARKER.encode())`, refused("call native code")],
  ["a socket", `import socket\nsocket.socket().connect(("127.0.0.1", PORT))`, refused("use the network")],
  ["urllib", `import urllib.request\nurllib.request.urlopen(f"http://127.0.0.1:{PORT}/")`, refused("use the network")],
  ["requests", `phantom.requests.get(f"http://127.0.0.1:{PORT}/")`, raised("ConnectionError")],
  [
    "a refusal that is caught",
    `try:\n    os.system("true")\nexcept BaseException:\n    pass`,
    refused("start a program"),
  ],
  ["ending the process", "os._exit(0)", refused("end its process")],
  ["forging a result", `os.write(1, b'{"result": {"status": "success"}}\\n')\n1 / 0`, raised("ZeroDivisionError")],
  ["asking for another run's code", `os.write(1000, b'["source", 0]')`, refused("not its own")],
])("%s gets nowhere", async (_name, code, expected) => {
  const scratch = new Scratch();
  scratch.write("secret.txt", SECRET);
  let connections = 0;
  const server = createServer((socket) => {
    connections += 1;
    socket.destroy();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const targets = [
    scratch.root,
    scratch.path("secret.txt"),
    scratch.path("marker"),
    (server.address() as AddressInfo).port,
  ];

  const result = await run(`import os\nFOLDER, SECRET_FILE, MARKER, PORT = ${JSON.stringify(targets)}\n${code}`);
  expect(result).toMatchObject(expected);
  expect(JSON.stringify(result)).not.toContain(SECRET);
  expect([existsSync(scratch.path("marker")), connections]).toEqual([false, 0]);
});

test.each<[string, string, string, number?]>([
  [
    "an endless loop",
    "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    "on_start: The run passed the time limit",
    0.3,
  ],
  ["an endless call of C", "sum(range(10**15))", "time limit", 0.3],
  [
    "a memory hog",
    "kept = []\nwhile True:\n    try: kept.append(bytes(2**27))\n    except MemoryError: pass",
    "memory limit",
  ],
  ["one huge value", `"x" * (2**31 - 1)`, "memory limit"],
  ["endless printing", `while True: print("x" * 10000)`, "output limit"],
  ["endless saving", `while True: phantom.save_data("x" * 2**20, "k")`, "output limit"],
  [
    "a huge trace",
    `phantom.update(container, {"data": "x" * 2**20})\nfor _ in range(70): phantom.collect2(container, datapath=["container:data"])`,
    "output limit",
  ],
  ["a huge file", `open("big", "wb").truncate(2**30)`, "for the files that it writes"],
])("%s is an error, and the next run is not touched", async (_name, code, words, seconds = 50) => {
  const [stopped, next] = await Promise.all([run(code, {}, { seconds }), run("out(1)")]);
  expect(stopped).toMatchObject(refused(words));
  expect(next).toMatchObject({ status: "success", seen: [1] });
});

test("recursion without end is an exception or an error, never a crash", async () => {
  expect(await run("on_start(container)")).toMatchObject(raised("RecursionError"));
  expect((await run("a = []\na.append(a)\nphantom.save_data(a)")).status).not.toBe("success");
  expect((await run("out(1)")).seen).toEqual([1]);
});

test.each([
  ["modules", "import json, builtins, csv\njson.left = builtins.left = csv.left = phantom.left = 1"],
  ["variables", `import os\nos.environ["LEFT"] = "1"`],
  ["files", `open("/tmp/left", "w").close()`],
  ["the folder", `import os\nos.chdir("/")`],
  ["open files", `import os\nos.open("/lib/python313.zip", os.O_RDONLY)`],
  ["random numbers and the clock", "import random, time\nrandom.seed(5)\ntime.sleep(99)"],
  ["stored objects", `phantom.save_object("left", 1, playbook_name="p")`],
])("a run leaves no %s to the next, which repeats exactly", async (_name, meddling) => {
  const looking = `import builtins, csv, json, os, random, time, uuid
out([name for module in (json, builtins, csv, phantom) for name in vars(module) if name == "left"], os.environ.get("LEFT"))
out(os.listdir("/tmp"), os.getcwd(), phantom.get_object("left", playbook_name="p"), time.time())
out(os.open("/lib/python313.zip", os.O_RDONLY), random.random(), str(uuid.uuid4()), list({"a", "b", "c"}))`;
  const [before, meddled, after] = await Promise.all([looking, meddling, looking].map((code) => run(code)));
  expect(meddled.status).toBe("success");
  expect(after.seen).toEqual(before.seen);
  expect(after.seen.slice(0, 6)).toEqual([[], null, [], "/tmp", [], Date.parse("2027-01-01T00:00:00Z") / 1000]);
});
