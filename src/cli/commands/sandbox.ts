import type { Command } from "commander";

export default function addSandbox(_program: Command): void {}
