import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Tests run the built CLI, so it must be current, and none may see the real home folder. */
export default function setUp() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
  const home = mkdtempSync(join(tmpdir(), "soarctl-home-"));
  mkdirSync(join(home, "cache"));
  process.env.SOARCTL_HOME = home;
  // Tests bring their own certificates, and reading the machine's would treble the start of each process.
  delete process.env.NODE_EXTRA_CA_CERTS;
  return () => rmSync(home, { recursive: true, force: true });
}
