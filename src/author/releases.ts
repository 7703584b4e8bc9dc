import { findRelease, RELEASES, type Release } from "../playbook/versions/releases.ts";
import { mistake, unknownName } from "./mistakes.ts";

export function releaseNamed(name: string): Release {
  const release = findRelease(name);
  if (release) return release;
  const lines = new Set(RELEASES.map(({ version }) => version.slice(0, 3)));
  throw mistake(unknownName("known SOAR version", name, [...lines].reverse()));
}
