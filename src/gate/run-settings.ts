// The `run` section of the config: what confined code is given beside the playbooks.
import * as z from "zod";
import { defineSection } from "../platform/config.ts";

const schema = z.object({
  /** A folder of pure-Python packages, as an absolute path. */
  packages: z.string().optional(),
});

export type RunSettings = z.output<typeof schema>;

export const RUN_SETTINGS = defineSection({ name: "run", schema, shareable: ["packages"], paths: ["packages"] });
