export { REDACTED } from "./redact.ts";
