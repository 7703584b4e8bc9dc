// A guard keeps its held calls and its log where its policy says. It notes those places in the home folder, so that
// `approval` and `audit` find them with no options.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { homeFolder } from "../platform/config-files.ts";
import type { GateSettings } from "./settings.ts";
import { readStored, sha256, writeStored } from "./store.ts";

const placesSchema = z.object({ approvals_dir: z.string(), audit_file: z.string() });
const VARIABLES = { approvals_dir: "GUARD_APPROVAL_DIR", audit_file: "GUARD_AUDIT_PATH" };

const notesFolder = () => join(homeFolder(), "guards");

export function noteGuard({ approvals_dir, audit_file }: GateSettings): void {
  const places = { approvals_dir: resolve(approvals_dir), audit_file: resolve(audit_file) };
  const path = join(notesFolder(), `${sha256(JSON.stringify(places)).slice(0, 16)}.json`);
  if (!existsSync(path)) writeStored(path, places);
}

/** Those that exist, beside the one in the settings. Whoever names a place by its variable means that one alone. */
export function placesOfGuards(kind: keyof typeof VARIABLES, settings: GateSettings): string[] {
  const folder = notesFolder();
  if (process.env[VARIABLES[kind]] || !existsSync(folder)) return [];
  const places = readdirSync(folder)
    .filter((name) => /^[0-9a-f]{16}\.json$/.test(name))
    .flatMap((name) => readStored(join(folder, name), placesSchema)?.[kind] ?? []);
  return [...new Set(places)].filter((place) => place !== resolve(settings[kind]) && existsSync(place));
}
