// The instance's own terms: statuses, severities, fields, flags and workbooks.
import type { Fields } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { findToRead } from "../../soar/find.ts";
import { query, reference } from "../soar-fields.ts";
import { indented } from "../soar-text.ts";
import { lister, reader } from "./define.ts";

/** Short lists, which are read whole and searched here. */
const TERMS: [name: string, example: string, type: string, columns: string, description: string][] = [
  [
    "container_statuses",
    "status list",
    "container_status",
    "id name status_type is_default disabled",
    "List the statuses that a container can have.",
  ],
  ["severities", "severity list", "severity", "name color is_default disabled", "List the severities."],
  [
    "custom_fields",
    "custom-field list",
    "custom_field",
    "id name label data_type required container_type",
    "List the custom fields of containers.",
  ],
  [
    "cef_fields",
    "cef list --query address",
    "cef",
    "id name type data_type",
    "List the CEF fields of artifacts. data_type is what each contains.",
  ],
  ["feature_flags", "system flags", "feature_flag", "id name enabled immutable", "List the feature flags."],
  ["workbooks", "workbook list", "workbook_template", "id name is_default description", "List the workbook templates."],
];

const termListers = TERMS.map(([name, example, type, show, description]) =>
  lister({
    name: `soar_list_${name}`,
    example,
    description,
    input: { query },
    pageSize: 500,
    show,
    async list(soar, { query = "" }) {
      const rows = await soar.all(type, { sort: "name" });
      return rows.filter(({ name, label = "" }) => `${name}\n${label}`.toLowerCase().includes(query.toLowerCase()));
    },
  }),
);

const getWorkbook = reader({
  name: "soar_get_workbook",
  example: 'workbook get "Phishing Response"',
  description: "Read a workbook template: its phases and their tasks, in order.",
  input: { workbook_ref: reference },
  positionals: ["workbook_ref"],
  async read(soar, { workbook_ref }, context) {
    const { id, name, description, ...rest } = await findToRead(soar, "workbook_template", workbook_ref, context);
    const phases = await soar.all("workbook_phase_template", { ...where({ template: id }), sort: "order" });
    const inPhases = where({ phase__in: phases.map((phase) => phase.id) });
    const tasks = phases.length > 0 ? await soar.all("workbook_task_template", { ...inPhases, sort: "order" }) : [];
    return {
      id,
      name,
      description,
      ...rest,
      phases: phases.map((phase) => ({ ...phase, tasks: tasks.filter((task) => task.phase === phase.id) })),
    };
  },
  text({ id, name, description, phases }, style) {
    const step = (row: Fields, at: number) => `${at + 1}. ${[row.name, row.description].filter(Boolean).join(": ")}`;
    const lines = phases.flatMap((phase, at) => [step(phase, at), ...phase.tasks.map(step).map(indented)]);
    return [style.bold(`${name} (id ${id})`), description, ...lines].filter(Boolean).join("\n");
  },
});

export const VOCABULARY_TOOLS = [...termListers, getWorkbook];
