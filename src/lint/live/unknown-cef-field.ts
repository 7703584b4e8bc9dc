import { nearest } from "../../platform/text.ts";
import { onField } from "../reports.ts";
import type { LiveRule } from "./instance.ts";

export const unknownCefField: LiveRule = {
  name: "unknown-cef-field",
  summary: "A datapath reads a CEF field that the instance does not define.",
  why: "A misspelt field reads as None. An artifact may also carry fields that nobody defined, so one that is like no known name is only a notice.",
  *check({ reads }, { catalogue: { cefFields, instance } }) {
    if (!cefFields) return;
    for (const read of reads) {
      const name = read.datapath.kind === "artifact" && /^\*\.cef\.([^.*]+)/.exec(read.datapath.path)?.[1];
      if (!name || cefFields.includes(name)) continue;
      const meant = nearest(name, cefFields);
      const remedy = meant ? `did you mean "${meant}"?` : "check that artifacts carry it";
      yield {
        ...onField(read, `${instance} defines no CEF field "${name}"; ${remedy}`),
        ...(!meant && { atMost: "notice" as const }),
      };
    }
  },
};
