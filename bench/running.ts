// What the benches of `run` share.
import { Workspace } from "../src/platform/workspace.ts";
import { Programs } from "../src/project/programs.ts";
import type { Program } from "../src/run/program.ts";
import type { Scenario } from "../src/run/scenario.ts";
import { searchFolder } from "../src/sources/disk.ts";

export const ONE_ARTIFACT: Scenario = {
  container: { name: "Suspicious activity", description: "Reported by a user" },
  artifacts: [
    {
      name: "Event",
      cef: {
        sourceAddress: "203.0.113.7",
        destinationAddress: "198.51.100.9",
        sourceHostName: "laptop-12",
        destinationHostName: "files.example",
        sourceDnsDomain: "corp.example",
        destinationDnsDomain: "bad.example",
        sourceUserName: "ann",
        destinationUserName: "bob",
        requestURL: "http://bad.example/login",
        fileName: "invoice.exe",
        filePath: "C:\\Users\\ann\\invoice.exe",
        fileHash: "44d88612fea8a8f36de82e1278abb02f",
      },
    },
  ],
};

function programsIn(folder: string): Programs {
  const workspace = Workspace.unconfined(folder);
  return new Programs({ workspace, readStdin: async () => Buffer.alloc(0), remark() {} });
}

/** Each playbook below a folder, or the error of one that cannot be read. */
export async function* playbooksIn(folder: string): AsyncGenerator<Program | Error> {
  const programs = programsIn(folder);
  for (const pair of searchFolder(".", Workspace.unconfined(folder)).pairs) {
    const program = await programs.of(pair).catch((error: Error) => error);
    if (program instanceof Error || program?.kind === "playbook") yield program;
  }
}
