// The apps and assets that the bundled playbooks use. Every name and secret is invented.
import { identifier } from "../../../playbook/blocks.ts";
import type { Store } from "../store.ts";

/** Names with the type that each contains, if any. A parameter's `*` means that it is required, and `=` gives its default. */
type Typed = Record<string, string>;
type Action = [name: string, type: string, parameters: Typed, data?: Typed, counts?: string[]];

interface App {
  name: string;
  product: string;
  assets: string[];
  actions: Action[];
}

const APPS: App[] = [
  {
    name: "WHOIS",
    product: "Domain Registry",
    assets: ["whois"],
    actions: [
      ["whois domain", "investigate", { "domain*": "domain" }, { registrar: "", created: "", contact: "email" }],
      ["whois ip", "investigate", { "ip*": "ip" }, { owner: "", domain: "domain" }],
    ],
  },
  {
    name: "Web Proxy",
    product: "Secure Gateway",
    assets: ["proxy_prod", "proxy_dev"],
    actions: [
      ["block url", "contain", { "url*": "url", category: "" }, { rule_id: "" }],
      ["unblock url", "correct", { "url*": "url" }],
    ],
  },
  {
    name: "EDR",
    product: "Endpoint Agent",
    assets: ["edr_prod", "edr_dev"],
    actions: [
      ["get device", "investigate", { "hostname*": "host name" }, { hostname: "host name", ip: "ip" }],
      ["quarantine device", "contain", { "hostname*": "host name" }],
      ["unquarantine device", "correct", { "hostname*": "host name" }],
    ],
  },
  {
    name: "Sandbox",
    product: "Malware Analysis",
    assets: ["sandbox"],
    actions: [
      ["detonate url", "investigate", { "url*": "url", private: "" }, { job_id: "sandbox job id" }],
      ["get report", "investigate", { "job_id*": "sandbox job id" }, { score: "", state: "", url: "url" }],
      [
        "detonate file",
        "investigate",
        { "vault_id*": "vault id", "environment*=windows": "", archive_phrase: "" },
        { job_id: "sandbox job id" },
      ],
    ],
  },
  {
    name: "Mission Control",
    product: "Enterprise Security",
    assets: ["builtin_mc_connector"],
    actions: [
      ["get finding or investigation", "investigate", { "id*": "" }, { owner: "user name" }],
      ["add finding or investigation note", "generic", { "id*": "", "content*": "", title: "" }],
      ["set summary fields", "generic", { "incident_id*": "", pairs: "" }],
    ],
  },
  {
    name: "Reputation Service",
    product: "Threat Intelligence",
    assets: ["reputation"],
    actions: [["url reputation", "investigate", { "url*": "url" }, {}, ["malicious"]]],
  },
];

/** Parameters that only their type marks as secret. */
const PASSWORDS = ["archive_phrase"];

const CONFIGURATION = {
  base_url: { data_type: "string", required: true },
  api_key: { data_type: "password", required: true },
  verify_server_cert: { data_type: "boolean", required: false, default: true },
};

export function seedApps(store: Store): void {
  for (const [at, { name, product, assets, actions }] of APPS.entries()) {
    const appid = `00000000-0000-4000-8000-00000000000${at + 1}`;
    const app = store.add("app", {
      name,
      appid,
      product_name: product,
      description: `A stand-in for ${product}.`,
      configuration: CONFIGURATION,
    });
    for (const action of actions) store.add("app_action", { ...actionFields(action), app: app.id });
    for (const asset of assets) {
      const configuration = {
        base_url: `https://${asset.replaceAll("_", "-")}.example.com`,
        api_key: `sandbox-key-of-${asset}`,
        verify_server_cert: true,
      };
      store.add("asset", {
        name: asset,
        app: app.id,
        product_name: product,
        product_vendor: app.product_vendor,
        configuration,
      });
    }
  }
  store.add("app", { name: "Ticketing", product_name: "Service Desk", install_status: "staged" });
  // An app that was uninstalled and installed again leaves its old record, and that record's actions.
  const old = store.add("app", { ...store.named("app", "WHOIS"), id: undefined, app_version: "0.9.0", disabled: true });
  store.add("app_action", { ...actionFields(["whois domain", "investigate", { "name*": "domain" }]), app: old.id });
}

function actionFields([action, type, given, data = {}, counts = []]: Action) {
  const typed = (contains: string) => ({ data_type: "string", ...(contains && { contains: [contains] }) });
  const parameters = Object.entries(given).map(([marked, contains], order) => {
    const [name = "", usual] = marked.replace("*", "").split("=");
    return {
      name,
      contains,
      spec: {
        ...typed(contains),
        ...(PASSWORDS.includes(name) && { data_type: "password" }),
        ...(usual && { default: usual }),
        required: marked.includes("*"),
        order,
        description: `The ${name}.`,
      },
    };
  });
  const outputs: [path: string, contains: string][] = [
    ["status", ""],
    ["message", ""],
    ...parameters.map(({ name, contains }): [string, string] => [`parameter.${name}`, contains]),
    ...Object.entries(data).map(([name, contains]): [string, string] => [`data.*.${name}`, contains]),
  ];
  return {
    action,
    identifier: identifier(action),
    type,
    read_only: type === "investigate",
    description: `A made-up ${action}.`,
    parameters: Object.fromEntries(parameters.map(({ name, spec }) => [name, spec])),
    output: [
      ...outputs.map(([path, contains]) => ({ data_path: `action_result.${path}`, ...typed(contains) })),
      ...counts.map((name) => ({ data_path: `action_result.summary.${name}`, data_type: "numeric" })),
    ],
  };
}
