// What is wrong with the spelling of a datapath, and what was probably meant.
import { nearest } from "../platform/text.ts";
import {
  type Datapath,
  type DatapathKind,
  firstKey,
  parseDatapath,
  withFirstKey,
  withPath,
} from "../playbook/datapath.ts";
import { listed, quoted } from "./wording.ts";

export interface Misspelling {
  /** Follows the quoted datapath in a sentence. */
  problem: string;
  meant?: string;
  isOnlyAnswer?: boolean;
  uncertain?: boolean;
}

const words = (text: string) => text.split(/\s+/);
/** What may follow each keyword. The first is where a key that is not listed most likely belongs. */
const FIRST_KEYS: Partial<Record<DatapathKind, string[]>> = {
  action_result: words("data status message summary parameter extra_data"),
  custom_function_result: words("data success message parameter loop_state"),
};
const ARTIFACT_FIELDS = words(
  `cef cef_types container container_id create_time data description end_time external_id has_note hash id in_case ingest_app
  ingest_app_id kill_chain label name owner owner_id parent_artifact parent_container playbook_run playbook_run_id severity
  source_data_identifier start_time tags type update_time version fields`,
);
export const CONTAINER_FIELDS = words(
  `artifact_count artifact_update_time asset asset_id asset_name close_time closing_owner closing_owner_id closing_rule_run
  closing_rule_run_id container_type container_update_time create_time current_phase current_phase_id current_phase_name
  current_rule_run_id custom_fields data description due_time end_time external_id hash id in_case ingest_app ingest_app_id
  kill_chain label name node_guid open_time owner owner_id owner_name parent_container role role_id sensitivity severity
  source_data_identifier start_time status status_id tags tenant tenant_id tenant_name type url version workflow_name`,
);
const ROOTS = words("artifact container playbook_input filtered-data custom_list finding");
const KEYWORDS = words("action_result custom_function_result formatted_data custom_function playbook_output");
const PLAIN_STEPS = /^((\w+|\*)(\.\w+|\.\*)*)?$/;
const TAKES_COLON = /^(custom_function|playbook_output)$/;

export function misspellingOf(datapath: Datapath): Misspelling | undefined {
  const { kind, path, text } = datapath;
  if (kind === "custom_list") return undefined;
  const found =
    (PLAIN_STEPS.test(path) && !text.endsWith(".") ? undefined : inPunctuation(datapath)) ?? inKeys(datapath);
  // Tidying an artifact's label can leave text that is no datapath at all.
  return found?.meant && !parseDatapath(found.meant) ? { problem: found.problem, uncertain: found.uncertain } : found;
}

function inPunctuation(datapath: Datapath): Misspelling | undefined {
  const { path, text } = datapath;
  // Text such as "container: see below" may be meant as prose, though the editor reads it as a path.
  if (/^\s/.test(path))
    return { problem: "has a space after its colon", meant: withPath(datapath, path.trim()), uncertain: true };
  if (/\s$/.test(path))
    return { problem: "ends in a space", meant: text.trimEnd(), isOnlyAnswer: true, uncertain: true };
  const blank = /\{\w+\}/.exec(path)?.[0];
  if (blank) return { problem: `still has the editor's ${blank}, which stands for a field to fill in` };
  if (/(artifact|container|playbook_input):|:(action_result|custom_function|formatted_data)/.test(path))
    return { problem: "holds a second datapath" };
  const steps = path
    .replace(/\[(\d+|\*)\]/g, ".$1")
    .replace(/([^.])\*/g, "$1.*")
    .replace(/\*([^.])/g, "*.$1")
    .replace(/\.\.+/g, ".")
    .replace(/^\.|\.$/g, "");
  if (steps !== path || text.endsWith(".")) {
    const meant = withPath(datapath, steps);
    return {
      problem: "does not have one dot between each of its steps",
      meant,
      isOnlyAnswer: steps.replaceAll(".", "") === path.replaceAll(".", "") && !/\.\.|\.$/.test(text),
    };
  }
  return undefined;
}

function inKeys(datapath: Datapath): Misspelling | undefined {
  const { kind, path } = datapath;
  if (kind === "formatted_data")
    return path === "" || path === "*"
      ? undefined
      : { problem: "reads a field of plain text", meant: withPath(datapath, ""), uncertain: true };
  if (path === "") return { problem: "names no field", uncertain: kind in FIRST_KEYS };
  return kind === "artifact" ? inArtifact(datapath) : kind === "container" ? inContainer(datapath) : inResult(datapath);
}

function inArtifact(datapath: Datapath): Misspelling | undefined {
  const [star, field, ...rest] = datapath.path.split(".");
  // A label may stand in place of the `*`, but a field that stands there is a slip.
  if (star !== "*" && (field === undefined || ARTIFACT_FIELDS.includes(star ?? "")))
    return { problem: "lacks the `*` that stands for each artifact", meant: withPath(datapath, `*.${datapath.path}`) };
  if (field === undefined || ARTIFACT_FIELDS.includes(field)) return undefined;
  const meant = ["*", nearest(field, ARTIFACT_FIELDS) ?? `cef.${field}`, ...rest].join(".");
  return {
    problem: `reads ${quoted(field)}, which is no field of an artifact`,
    meant: withPath(datapath, meant),
    uncertain: true,
  };
}

function inContainer(datapath: Datapath): Misspelling | undefined {
  const field = firstKey(datapath.path);
  if (CONTAINER_FIELDS.includes(field)) return undefined;
  const meant = withFirstKey(datapath, nearest(field, CONTAINER_FIELDS) ?? `custom_fields.${field}`);
  return { problem: `reads ${quoted(field)}, which is no field of a container`, meant, uncertain: true };
}

function inResult(datapath: Datapath): Misspelling | undefined {
  const keys = FIRST_KEYS[datapath.kind];
  const [key = "", second] = datapath.path.split(".");
  if (!keys) return undefined;
  if (!keys.includes(key)) {
    const below = datapath.kind === "action_result" && key !== "*" ? `data.*.${key}` : `data.${key}`;
    return {
      problem: `reads ${quoted(key)}, but a result has only ${listed(keys)}`,
      meant: withFirstKey(datapath, nearest(key, keys) ?? below),
    };
  }
  if (second === undefined) return undefined;
  if (/^(status|success|message)$/.test(key))
    return { problem: `reads a field of ${key}, which has none`, meant: withPath(datapath, key) };
  if (datapath.kind !== "action_result" || key !== "data" || /^(\*|\d+)$/.test(second)) return undefined;
  return {
    problem: "reads a key of `data`, which is a list",
    meant: withFirstKey(datapath, "data.*"),
    uncertain: true,
  };
}

/** For text that is no datapath: whether it was meant as one. */
export function lookAlike(text: string, isBlock: (name: string) => boolean): Misspelling | undefined {
  if (text.length > 500 || !/[:.]/.test(text)) return undefined;
  const problem = "is not a datapath, so it is used as plain text";
  if (parseDatapath(text.trim())) return { problem, meant: text.trim(), isOnlyAnswer: true };
  const [, prefix = "", source = ""] = /^(filtered-data:[^:]+:condition_\d+:)?(.*)$/s.exec(text) ?? [];
  const meant = respelt(source, isBlock);
  if (meant !== undefined && parseDatapath(prefix + meant))
    return {
      problem,
      meant: prefix + meant,
      uncertain: !/action_result|\*/.test(text) && !isBlock(text.split(/[:.]/, 1)[0] as string),
    };
  const [, head = ""] = /^([\w-]+):[\w*]/.exec(text) ?? [];
  if (
    text.startsWith("filtered-data:") ||
    /^artifact:\S*$|^\S*:(action_result|custom_function_result|formatted_data)\b/.test(text)
  )
    return { problem };
  return isBlock(head) ? { problem, uncertain: true } : undefined;
}

function respelt(text: string, isBlock: (name: string) => boolean): string | undefined {
  const [, head = "", mark, word = "", rest = ""] = /^([\w-]+)(:+ ?|\.)([\w-]*)(.*)$/s.exec(text) ?? [];
  if (mark === undefined || /^\/|@/.test(rest)) return undefined;
  const isKeyword = KEYWORDS.includes(word);
  const keyword = isKeyword
    ? word
    : (isBlock(head) || mark === ":") && word.length > 8
      ? closeTo(word, KEYWORDS)
      : undefined;
  if (keyword) return `${head}:${keyword}${rest.replace(/^[.:]?(?=.)/, TAKES_COLON.test(keyword) ? ":" : ".")}`;
  const root = closeTo(head, ROOTS);
  const tail = word + rest;
  if (!root || mark === ": " || tail === "") return undefined;
  if (root === "filtered-data") return `${root}:${tail.replace(/:(?:cond\w*?)?[-_ ]?(\d+):/, ":condition_$1:")}`;
  if (root === "artifact")
    return mark === "." && !/^(\*|cef\.)/.test(tail)
      ? undefined
      : `artifact:*.${tail.replace(/^(\*|[^.]*(?=\.cef\.))?\.?/, "")}`;
  const isLikely = root === "container" ? CONTAINER_FIELDS.includes(word) : mark !== "." || head === "playbook_input";
  return isLikely ? `${root}:${tail}` : undefined;
}

/** Stricter than `nearest` alone, since the text may be an innocent literal. */
function closeTo(word: string, candidates: string[]): string | undefined {
  return nearest(
    word,
    candidates.filter(
      (candidate) => candidate[0] === word[0]?.toLowerCase() && Math.abs(candidate.length - word.length) < 3,
    ),
  );
}
