export { once } from "../platform/once.ts";
