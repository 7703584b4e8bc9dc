export { editPair } from "../../author/edit-pair.ts";
