// Invented cases.
import { addArtifact } from "../routes/cases.ts";
import type { Store } from "../store.ts";

const ROUTINE_CASES = 12;

export function seedCases(store: Store): void {
  const phishing = store.add("container", {
    name: "Reported email: Reset your payroll password",
    label: "email",
    description: "A user reported a message that asks for their password.",
    status: "open",
    owner: 4,
    owner_name: "analyst",
    tags: ["phishing"],
    custom_fields: { region: "eu" },
  });
  const link = { requestURL: "https://login-payroll.example/reset", destinationDnsDomain: "login-payroll.example" };
  addArtifact(store, phishing, {
    name: "Email",
    type: "email",
    cef: { fromEmail: "hr@login-payroll.example", sourceAddress: "203.0.113.66" },
  });
  addArtifact(store, phishing, { name: "Link", type: "url", cef: link });
  store.add("note", { container: phishing.id, author: 4, title: "First look", content: "The domain is two days old." });
  store.add("container_comment", {
    container: phishing.id,
    user: 4,
    comment: "Three more users got the same message.",
  });

  const malware = store.add("container", { name: "Malware on fin-laptop-07", label: "endpoint", severity: "high" });
  addArtifact(store, malware, {
    name: "Detection",
    type: "host",
    severity: "high",
    cef: {
      destinationHostName: "fin-laptop-07",
      destinationAddress: "10.20.4.17",
      sourceUserName: "dana",
      fileName: "payroll_update.exe",
      sentinelOneAlertId: "aaaaaaaa-0000-4000-8000-000000000001",
      fileHashSha256: "9f2b".repeat(16),
      registryKey: "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run",
    },
  });

  const bareLink = store.add("container", { name: "Reported email: Shared invoice", label: "email", severity: "low" });
  addArtifact(store, bareLink, { name: "Link", type: "url", cef: { requestURL: "https://files.example/invoice" } });

  for (let host = 1; host <= ROUTINE_CASES; host += 1)
    store.add("container", {
      name: `Port scan from 198.51.100.${host}`,
      label: "events",
      severity: "low",
      status: "closed",
    });
  store.add("ingestion_status", {
    asset: 4,
    app: 3,
    status: "success",
    message: "1 event ingested",
    container_label: "endpoint",
    end_time: store.now(),
  });
}
