import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import { API_FORMS, type ApiForm, blankArguments, field, storedForm } from "../../playbook/phantom/forms.ts";
import { fields, mistake, unknownName, within } from "../mistakes.ts";
import { filled, mapValues } from "../patch.ts";
import { defineKind, listOf, next, oneOrMore, scalar, text } from "./kind.ts";
import { expandLoop } from "./loop.ts";

const signatures = [...API_FORMS].map(([name, { shown }]) => `${name}(${shown.map(({ name }) => name).join(", ")})`);
const refreshes = (calls: object) => Object.keys(calls).some((name) => API_FORMS.get(name)?.refreshes);

const owner = fields({ type: z.enum(["user", "role"]), value: scalar });

export const api = defineKind(
  {
    calls: z
      .record(text, z.record(text, z.union([oneOrMore(scalar), owner]).nullable()))
      .optional()
      .describe(
        `Each call with its arguments: ${signatures.join(", ")}. An owner may be {type: role, value: NAME}. For any other call, add \`_internal: [container]\`.`,
      ),
    refresh: z.boolean().optional().describe("Fetch the event again afterwards. Default: if a call changes it."),
    next,
  },
  {
    name: "api",
    nodeType: "utility",
    summary: "Makes platform calls on the event, such as adding a comment. It gives no data.",
    example: { calls: { set_severity: { severity: "high" }, comment: { comment: "Raised by automation" } } },
    stem: ({ calls = {} }) =>
      Object.keys(calls)
        .map((name) => API_FORMS.get(name)?.label ?? name)
        .join("_") || "utility",
    orderedKeys: ({ calls }) => Object.keys(calls ?? {}),

    expand({ calls = {}, refresh = refreshes(calls) }, editor) {
      const forms = mapValues(calls, (given, name) => within(["calls", name], () => formFor(name, given)));
      return {
        advanced: refresh ? { refreshNotableData: true } : {},
        ...expandLoop(undefined, editor),
        selectMore: false,
        tab: "apis",
        utilities: mapValues(forms, (form, name) => storedForm(name, form)),
        utilityType: Object.keys(calls).length > 0 ? "api" : null,
        values: mapValues(forms, (form, name) => {
          const { _internal, ...given } = calls[name] ?? {};
          return { ...filled({ _internal: form.hidden }), ...blankArguments(form), ...given };
        }),
      };
    },

    shrink({ values, advanced }, inSavedOrder) {
      const calls = mapValues(inSavedOrder(values ?? {}), (stored, name) =>
        shrinkCall(stored ?? {}, API_FORMS.get(name)),
      );
      const refresh = advanced?.refreshNotableData === true;
      return filled({ calls, refresh: refresh === refreshes(calls) ? undefined : refresh });
    },
  },
);

/** A call that lists its own hidden arguments is taken at its word; any other must fit a known form. */
function formFor(name: string, { _internal: hidden, ...given }: JsonObject): ApiForm {
  const known = API_FORMS.get(name);
  if (hidden !== undefined) {
    const shown = Object.keys(given).map((key) => field(key, false));
    return { label: name.replaceAll("_", " "), shown, ...known, hidden: listOf(hidden).map(String) };
  }
  if (!known) throw mistake(unknownName("known call", name, [...API_FORMS.keys()]));
  const valid = Object.keys(blankArguments(known));
  const stray = Object.keys(given).find((key) => !valid.includes(key));
  if (stray !== undefined) throw mistake(unknownName("argument", stray, valid), stray);
  return known;
}

function shrinkCall({ _internal: hidden, ...stored }: JsonObject, form: ApiForm | undefined): JsonObject {
  const blanks = form ? blankArguments(form) : {};
  const given = Object.entries(stored).filter(([key, value]) => value !== blanks[key]);
  const fits = isDeepStrictEqual(hidden ?? [], form?.hidden) && given.every(([key]) => key in blanks);
  return { ...Object.fromEntries(given), ...(!fits && { _internal: hidden ?? [] }) };
}
