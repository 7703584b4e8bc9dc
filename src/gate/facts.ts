// What an operation tells the gate about one call. Each fact comes from the outside system, never from the caller's say-so.

/** The things that act, as the policy file names them. */
export const ACTS = ["run-playbook", "run-action", "import", "activate", "delete", "role", "raw"] as const;
export type Act = (typeof ACTS)[number];

export interface Facts {
  /** All that will happen, line by line, for the person who confirms or approves. */
  preview?: string[];
  /** What the call does. The strictest approval level among them holds; an acting call with none gets the default one. */
  acts?: Act[];
  /** The playbooks that it runs, imports or activates. */
  playbooks?: { name: string; category?: string }[];
  /** The kinds of action that it may perform, children included: `investigate`, `contain`, `unreadable` and so on. */
  kinds?: string[] | "unreadable";
  /** Everything that it may be aimed at: artifacts' names, labels and values, and the call's own parameters. */
  targets?: string[] | "unreadable";
  /** Changes when what would run changes. An approval holds for one revision only. */
  revision?: string;
  /** Nothing will be changed, so the call needs no confirmation, policy or approval. */
  dryRun?: boolean;
  /** Why a person must agree, whatever the policy says: a question or --yes at the shell, an approval for an assistant. */
  confirm?: string;
  /** More for the audit record of this call. */
  audit?: Record<string, unknown>;
}
