/** Another server's name for one of our tools. */
export interface Alias {
  name: string;
  /** The name of our operation. Several aliases may share one. */
  operation: string;
  /** Each of its arguments, with the field of ours that takes the value. Two may share a field. */
  arguments: Record<string, string>;
  /** Values for our fields where the caller gives none. */
  defaults?: Record<string, unknown>;
}
