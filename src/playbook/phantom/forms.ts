// The editor's forms for platform calls. It keeps a copy in every node that uses one.

export interface ApiForm {
  label: string;
  /** The arguments that a person fills in. */
  shown: ReturnType<typeof field>[];
  /** The arguments that the editor supplies or leaves out, which it lists in the node as `_internal`. */
  hidden: string[];
  defaults?: Record<string, string>;
  /** The call changes the event, so the block fetches it again. */
  refreshes?: true;
}

/** `choices` is a list, or the editor's name for one that it fetches. */
export function field(name: string, required: boolean, renderType = "datapath", choices?: string | string[]) {
  return {
    ...(choices && { choices }),
    description: "",
    label: name.replaceAll("_", " "),
    name,
    placeholder: "",
    renderType,
    required,
  };
}

function setter(name: string, choices: string, hidden: string[]): ApiForm {
  return { label: `set ${name}`, shown: [field(name, true, "dropdown", choices)], hidden, refreshes: true };
}

const listName = field("list_name", true, "combobox", "lists");

export const API_FORMS = new Map(
  Object.entries<ApiForm>({
    comment: { label: "add comment", shown: [field("comment", true)], hidden: ["container", "author", "trace"] },
    add_note: {
      label: "add note",
      shown: [
        field("title", false),
        field("content", false),
        field("note_format", false, "dropdown", ["markdown", "html"]),
      ],
      hidden: ["container", "note_type", "author", "event_id", "task_id", "trace"],
      defaults: { note_format: "markdown", note_type: "general" },
    },
    pin: {
      label: "pin",
      shown: [
        field("message", false),
        field("data", false),
        field("pin_type", false, "dropdown", ["card", "data"]),
        field("pin_style", false, "dropdown", ["grey", "blue", "red"]),
        field("name", false, "input"),
      ],
      hidden: ["container", "author", "truncate", "trace"],
    },
    set_severity: setter("severity", "notableSeverity", ["container"]),
    set_sensitivity: setter("sensitivity", "notableSensitivity", ["container"]),
    set_status: setter("status", "notableStatus", ["container", "trace"]),
    set_label: setter("label", "notableLabels", ["container", "trace"]),
    add_tags: {
      label: "add tag",
      shown: [field("tags", true, "combobox", "tags")],
      hidden: ["container", "trace"],
      refreshes: true,
    },
    promote: {
      label: "promote to case",
      shown: [{ ...field("template", false, "dropdown"), choices: [] }],
      hidden: ["container", "trace"],
      refreshes: true,
    },
    add_list: { label: "add to list", shown: [listName, field("values", true)], hidden: [] },
    remove_list: { label: "remove list", shown: [listName], hidden: ["empty_list", "trace"] },
  }),
);

/** Every argument that a node stores for a call, with its value when none is given. */
export function blankArguments({ shown, defaults }: ApiForm): Record<string, string | null> {
  return { ...Object.fromEntries(shown.map(({ name }) => [name, null])), ...defaults };
}

export function storedForm(name: string, { label, shown, hidden, defaults, refreshes }: ApiForm): object {
  const fields = [...shown, ...hidden.map((name) => ({ hidden: true, name, required: false }))];
  return {
    description: "",
    fields: fields.map((entry) => ({ ...entry, ...(defaults?.[entry.name] && { default: defaults[entry.name] }) })),
    label,
    name,
    ...(refreshes && { refreshNotableData: true }),
  };
}
