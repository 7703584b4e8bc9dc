import { execFileSync } from "node:child_process";

/** Tests run the built CLI, so it must be current. */
export default function build() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
