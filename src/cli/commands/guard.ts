import type { Command } from "commander";

export default function addGuard(_program: Command): void {}
