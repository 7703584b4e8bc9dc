import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

test("names the block, quotes both values and shows the hunk", () => {
  const scratch = new Scratch("faulty");
  const { code, stdout } = scratch.run(["drift", "drift.json"]);
  const line =
    scratch
      .read("drift.py")
      .split("\n")
      .findIndex((text) => text.includes("edr_test")) + 1;
  expect(code).toBe(1);
  expect(stdout).toContain(
    `drift.py:${line}: isolate_host: for the asset, the graph has \`"edr_prod"\` but the Python has \`"edr_test"\``,
  );
  expect(stdout).toMatch(/\+ {4}phantom.act.*edr_test/);
});

test("unknown carries its reason and fails only under --strict", () => {
  const scratch = new Scratch("faulty");
  expect(scratch.json(["drift", "drift-unknown.json"])).toMatchObject({
    code: 0,
    first: { status: "unknown", reason: expect.stringContaining("5.1.0") },
  });
  expect(scratch.run(["drift", "drift-unknown.json", "--strict"]).code).toBe(1);
});

test("--adopt says where each edit went, and the edits outlive a forced compile", () => {
  const scratch = new Scratch("faulty");
  scratch.replace("drift.py", /# Write your custom code here...(?![\s\S]*# Write your)/, "phantom.debug(helper())");
  scratch.write("drift.py", `${scratch.read("drift.py")}\n\ndef helper():\n    return 1\n`);
  expect(scratch.json(["drift", "drift.py", "--adopt"])).toMatchObject({
    code: 0,
    first: {
      status: "clean",
      adopted: [
        { name: "isolate_host", as: "block" },
        { name: "on_finish", as: "markers" },
        { name: "helper", as: "global" },
      ],
    },
  });
  expect(scratch.json(["compile", "drift.py", "--force"]).first.status).toBe("unchanged");
  expect(scratch.read("drift.py")).toMatch(/def helper[\s\S]*edr_test[\s\S]*phantom.debug\(helper\(\)\)/);
});
