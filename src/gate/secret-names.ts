export { isSecretName } from "../languages/secrets/names.ts";
