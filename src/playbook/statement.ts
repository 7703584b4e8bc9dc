/** One thing that a report says of a playbook. `diff` words it, and each format lays it out. */
export interface Statement {
  /** The block that it is about. */
  id?: string;
  subject: string;
  /** Names and values stand between backticks. */
  message: string;
  /** Of its hunks, each starting with `-`, `+` or a space. */
  lines: string[];
  /** Whether those lines are Python. */
  isPython?: boolean;
  /** It only spells out the settings of a new block or playbook. */
  listsSettings?: boolean;
}
