import { isMistakenForContainer } from "../../compile/reads.ts";
import { isReadBySoar } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const mistakenForContainer: Rule = {
  name: "mistaken-for-container",
  summary: "A block reads a format block whose name ends in `container`.",
  why: "The editor takes `x_container:formatted_data` for a field of the container, and generates code that reads None.",
  *check({ reads }) {
    for (const read of reads) {
      if (!isMistakenForContainer(read.datapath) || isReadBySoar(read)) continue;
      yield onField(
        read,
        `the editor reads ${quoted(read.value)} as a field of the container, which gives None; rename ${read.datapath.block} so that it does not end in "container"`,
      );
    }
  },
};
