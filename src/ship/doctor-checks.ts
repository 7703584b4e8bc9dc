// What `doctor` finds out about the instance. It only reads.
import { certificateOf } from "../platform/certificate.ts";
import { describeError, InputError } from "../platform/errors.ts";
import { HttpError } from "../platform/http.ts";
import { isLoopback, proxyFor } from "../platform/http-proxy.ts";
import { connectSoar, type SoarClient } from "../soar/client.ts";
import type { InstanceContext } from "../sources/context.ts";
import { instanceNameOf } from "../sources/instance.ts";

export interface DoctorCheck {
  area: "connection" | "certificate" | "permissions" | "posture";
  code: string;
  status: "ok" | "notice" | "warning" | "error";
  message: string;
  next?: string;
}

/** Each collection, the area of a role that opens it, and what needs it. */
const READS: [path: string, area: string, neededFor: string][] = [
  ["playbook", "playbooks", "pull, push and explaining runs"],
  ["custom_function", "playbooks", "pull and push"],
  ["playbook_run", "containers", "explaining runs"],
  ["container", "containers", "reading cases"],
  ["app", "apps", "live checks"],
  ["asset", "assets", "live checks"],
  ["decided_list", "custom_lists", "live checks and custom lists"],
  ["ph_user", "users_roles", "assigning owners"],
];

const SOON_MS = 30 * 24 * 60 * 60 * 1000;

export async function examineSoar(context: InstanceContext) {
  let soar: SoarClient;
  try {
    soar = await connectSoar(context);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const checks: DoctorCheck[] = [
      { area: "connection", code: "not_configured", status: "error", message: error.message },
    ];
    return { reachable: false, checks };
  }
  const { url, settings } = soar;
  const verifiesTls = settings.verify_ssl || Boolean(settings.ca_bundle || settings.fingerprint);
  const answer = await soar.get("version").catch((error: Error) => error);
  const isUp = !(answer instanceof Error);
  const connection: DoctorCheck = isUp
    ? { area: "connection", code: "version", status: "ok", message: `SOAR ${answer.version} answers at ${url}.` }
    : { area: "connection", code: "version_probe_failed", status: "error", message: describeError(answer) };
  const isUntrusted = answer instanceof HttpError && answer.kind === "tls";
  const [certificate, permissions] = await Promise.all([
    certificateChecks(soar, verifiesTls, isUntrusted),
    isUp ? permissionChecks(soar) : [],
  ]);
  return {
    instance: instanceNameOf(soar).instance,
    url,
    reachable: isUp,
    soar_version: isUp ? String(answer.version) : undefined,
    settings: { verifiesTls, hasTestHarness: settings.container_harness !== "none" },
    checks: [connection, ...certificate, ...permissions],
  };
}

async function certificateChecks(
  { url: address, settings }: SoarClient,
  verifiesTls: boolean,
  isUntrusted: boolean,
): Promise<DoctorCheck[]> {
  const url = new URL(address);
  const check = (code: string, status: DoctorCheck["status"], message: string, next?: string): DoctorCheck[] => [
    { area: "certificate", code, status, message, next },
  ];
  if (url.protocol === "http:") {
    return isLoopback(url)
      ? check("plain_http", "ok", "There is none, and the connection stays on this machine.")
      : check("plain_http", "warning", "The credential crosses the network unencrypted.", "Use an https URL.");
  }
  // A direct connection would go round the proxy.
  const shown = proxyFor(url, settings.proxy) ? undefined : await certificateOf(url);
  const pin = `Set SOAR_MCP_CA_BUNDLE to its CA's file, or SOAR_MCP_FINGERPRINT${shown ? `=${shown.fingerprint} once its administrator confirms that` : ""}.`;
  if (!verifiesTls)
    return check("ssl_verify_off", "warning", "It is not checked, so anyone on the way can read the credential.", pin);
  if (!shown) return check("certificate_unread", "notice", "It cannot be read directly, so its expiry is not known.");
  const until = shown.expires.toISOString().slice(0, 10);
  if (isUntrusted)
    return check("certificate_untrusted", "error", `It is not trusted. It is valid until ${until}.`, pin);
  const trust = settings.fingerprint ? "the pinned fingerprint" : settings.ca_bundle ? "the CA file" : "the usual CAs";
  return shown.expires.getTime() - Date.now() < SOON_MS
    ? check(
        "certificate_expiring",
        "warning",
        `It is valid only until ${until}.`,
        `Renew it${settings.fingerprint ? ", then pin the new one" : ""}.`,
      )
    : check("certificate", "ok", `It is checked against ${trust}, and is valid until ${until}.`);
}

async function permissionChecks(soar: SoarClient): Promise<DoctorCheck[]> {
  const reads = READS.map(([path, area, neededFor]) =>
    soar.page(path, {}, 1).then(
      () => [],
      (error): DoctorCheck[] => {
        const isDenied = error instanceof HttpError && error.kind === "authorization";
        const message = isDenied
          ? `The account may not read ${path}, which is needed for ${neededFor}.`
          : describeError(error);
        const next = isDenied ? `Give its role "view" on ${area}.` : undefined;
        return [{ area: "permissions", code: `cannot_read_${path}`, status: "warning", message, next }];
      },
    ),
  );
  const denied = (await Promise.all(reads)).flat();
  const readable = READS.map(([path]) => path).filter(
    (path) => !denied.some(({ code }) => code === `cannot_read_${path}`),
  );
  const repositories = await soar.all("scm").catch(() => []);
  const writable = repositories.filter(({ read_only }) => !read_only).map(({ name }) => name);
  const area = "permissions";
  return [
    ...denied,
    ...(readable.length > 0
      ? [{ area, code: "reads", status: "ok", message: `It may read ${readable.join(", ")}.` } as const]
      : []),
    writable.length > 0
      ? {
          area,
          code: "repositories",
          status: "ok",
          message: `Pushes can go to ${writable.join(", ")}, if its role may edit playbooks. No write was tried.`,
        }
      : {
          area,
          code: "no_writable_repository",
          status: "warning",
          message: "It sees no repository that can be written.",
          next: "Add one in SOAR, or give its role access to one.",
        },
  ];
}
