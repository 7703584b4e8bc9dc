import { reference } from "../soar-fields.ts";

export const playbook_id = reference.describe("An id means that revision; repo/name means the current one.");
