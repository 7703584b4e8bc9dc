// The instance itself: its people, vocabulary and settings. Every name and secret is invented.
import { PERMISSION_AREAS, permission, type Verbs } from "../../../soar/roles.ts";
import type { Store } from "../store.ts";
import { words } from "../tables.ts";

const DAEMONS = "decided ingestd nginx postgres uwsgi workflowd";

const CEF_FIELDS = {
  destinationAddress: ["ip"],
  destinationDnsDomain: ["domain"],
  destinationHostName: ["host name"],
  fileHashSha256: ["sha256"],
  fileName: ["file name"],
  fromEmail: ["email"],
  message: [],
  requestURL: ["url"],
  sourceAddress: ["ip"],
  sourceHostName: ["host name"],
  sourceUserName: ["user name"],
  toEmail: ["email"],
};

export function seedPlatform(store: Store): void {
  seedPeople(store);
  seedVocabulary(store);
  seedDocuments(store);
  store.add("scm", { name: "community", uri: "https://git.example.com/community.git", read_only: true });
  store.add("scm", { name: "local", uri: "file:///opt/phantom/scm/git/local" });
  store.add("scm", { name: "team", uri: "https://deploy:sandbox-git-password@git.example.com/playbooks.git" });
  store.add("feature_flag", { name: "playbook_loops", enabled: true });
  store.add("feature_flag", { name: "classic_editor", enabled: false });
  store.add("decided_list", {
    name: "blocked_domains",
    content: [["login-payroll.example", "phishing"], ["cdn-update.example", null], ["files.example"]],
  });
  store.add("decided_list", { name: "allowed_scanners", content: [["198.51.100.4", "weekly scan"]] });
}

function seedPeople(store: Store): void {
  const everywhere = (verbs: Verbs) => PERMISSION_AREAS.map((area) => permission(area, verbs));
  const operate: Verbs = { view: "allow", edit: "allow", execute: "allow" };
  const builtIn = {
    Administrator: { ...operate, delete: "allow" },
    Automation: operate,
    "Incident Commander": operate,
    Observer: { view: "allow" },
  } as const;
  for (const [name, verbs] of Object.entries(builtIn))
    store.add("role", { name, description: "Built in.", immutable: true, permissions: everywhere(verbs) });
  store.add("role", {
    name: "Email Analyst",
    description: "Works on reported email only.",
    permissions: [permission("containers", operate), { ...permission("container_labels", operate), extra: "email" }],
  });
  store.add("ph_user", { username: "soar_local_admin", roles: [1] });
  store.add("ph_user", { username: "soarctl", type: "automation", roles: [1] });
  store.add("ph_user", { username: "automation", type: "automation", roles: [2] });
  store.add("ph_user", { username: "analyst", email: "analyst@example.com", roles: [5] });
  store.add("ph_user", { username: "commander", email: "commander@example.com", roles: [3] });
}

function seedVocabulary(store: Store): void {
  store.labels.push("events", "email", "endpoint", "test");
  for (const [name, status_type] of Object.entries({ new: "new", open: "open", closed: "resolved" }))
    store.add("container_status", { name, status_type, is_default: true });
  for (const [order, [name, color]] of Object.entries({ high: "red", medium: "yellow", low: "green" }).entries())
    store.add("severity", { name, color, order, is_default: name === "medium" });
  for (const [name, data_type] of Object.entries(CEF_FIELDS)) store.add("cef", { name, data_type });
  for (const name of ["region", "ticket"])
    store.add("custom_field", { name, label: name, data_type: "text", required: false, container_type: "default" });

  const template = store.add("workbook_template", {
    name: "Phishing Response",
    description: "From a report to a lesson.",
    is_default: true,
    is_note_required: false,
  }).id;
  const phases = { Detect: ["Read the headers", "Score the links"], Contain: ["Block the links", "Reset passwords"] };
  for (const [at, [name, tasks]] of Object.entries(phases).entries()) {
    const phase = store.add("workbook_phase_template", { name, order: at + 1, template }).id;
    for (const [step, task] of tasks.entries())
      store.add("workbook_task_template", { name: task, order: step + 1, phase, description: "" });
  }
}

function seedDocuments({ documents }: Store): void {
  const eachDaemon = (value: unknown) => Object.fromEntries(words(DAEMONS).map((daemon) => [daemon, value]));
  documents.set("version", { version: "8.5.0.248" });
  documents.set("system_info", { base_url: "", time_zone: "UTC" });
  documents.set("health", {
    all_running: true,
    status: eachDaemon("running"),
    services: eachDaemon([{ time: "2026-03-04T08:00:00.000000Z", pid: 100 }]),
  });
  documents.set("license", {
    status: "valid",
    license_info: {
      license_type: "community",
      company_name: "soarctl sandbox",
      issue_date: Date.UTC(2026, 0),
      expiration_date: Date.UTC(2036, 0),
      maximum_actions_per_day: 100,
      maximum_users: 0,
    },
    current_usage: { recent_app_run_count: 6, recent_playbook_run_count: 6, recent_debug_run_count: 0 },
  });
  documents.set("system_settings", {
    company_info_settings: { company_name: "soarctl sandbox", time_zone: "UTC" },
    company_roi_settings: { minutes_per_action: 5 },
    email_settings: { smtp_asset: null },
    google_maps_settings: { google_maps_key: "sandbox-maps-key" },
    multi_tenant: { enabled: false },
  });
}
