export { splitAtFunctions as splitSaved } from "../languages/python/outline.ts";
