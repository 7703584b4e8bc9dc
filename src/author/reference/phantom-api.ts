export { PHANTOM_GUIDE as PHANTOM_API } from "../../playbook/phantom/guide.ts";
