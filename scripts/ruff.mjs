// Lints a folder of Python with the ruff that `check` uses, and checks its layout: ruff.mjs FOLDER [--write]
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ruff from "@astral-sh/ruff-wasm-nodejs";

const [folder, option] = process.argv.slice(2);
const settings = {
  "target-version": "py313",
  "line-length": 120,
  // `Any` is what JSON is.
  lint: { select: ["ANN", "B", "C4", "E", "F", "PIE", "RET", "RUF", "SIM", "UP", "W"], ignore: ["ANN401"] },
};
const workspace = new ruff.Workspace(settings, ruff.PositionEncoding.Utf16);

for (const name of readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".py"))) {
  const file = join(folder, name);
  const python = readFileSync(file, "utf8");
  const faults = workspace.check(python).map((fault) => `${fault.start_location.row}: ${fault.code} ${fault.message}`);
  if (option === "--write") writeFileSync(file, workspace.format(python));
  else if (workspace.format(python) !== python) faults.push("1: is not formatted. Run this again with --write.");
  for (const fault of faults) console.error(`${file}:${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
