// Logging, and what a playbook can ask about itself and its instance.
import { addressOf, isInNetwork, networkOf } from "../addresses.ts";
import { renderTemplate } from "../django-template.ts";
import { BASE_URL, REST_URL, USER } from "../records.ts";
import { missingModule } from "../stops.ts";
import { utcOffset } from "../time.ts";
import { dictOf, str } from "../values.ts";
import { type Api, takes } from "./call.ts";

const noAssets = takes("action tags types", (_args, run) => {
  run.madeUp("request", "assets", "The instance has no assets or apps to list.");
  return [];
});

export const PLATFORM: Api = {
  _log: takes("level text", ({ level, text }, run) => run.log(level === "error" ? "error" : "debug", str(text))),
  _sleep: takes("seconds", ({ seconds }, run) => run.instance.queue.wait(Number(seconds) * 1000)),
  _utc_offset: takes("zone seconds", ({ zone, seconds }) => utcOffset(str(zone), Number(seconds) * 1000)),
  _missing_module: takes("name", ({ name }) => {
    throw missingModule(str(name));
  }),
  render_template: takes("template context", ({ template, context }) => renderTemplate(str(template), dictOf(context))),

  get_playbook_info: takes("", (_args, { id, code, start, instance }) => [
    {
      id,
      run_id: id,
      name: code.name,
      repo_name: start.repository ?? "local",
      parent_playbook_run_id: start.parent?.id ?? 0,
      effective_user_id: USER.id,
      scope: start.scope,
      scope_artifacts: instance.records.artifacts.of(start.containerId).map((artifact) => artifact.id),
    },
  ]),
  get_effective_user: takes("", () => USER.id),
  get_assets: noAssets,
  get_asset_names: noAssets,
  get_apps: noAssets,
  get_phantom_home: takes("", () => "/opt/phantom"),
  get_base_url: takes("", () => BASE_URL),
  get_rest_base_url: takes("", () => REST_URL),
  get_default_rest_headers: takes("", () => ({})),

  address_in_network: takes("ip net", ({ ip, net }) => isInNetwork(ip, net)),
  valid_ip: takes("address", ({ address }) => addressOf(address) !== undefined),
  valid_net: takes("net", ({ net }) => networkOf(net) !== undefined),
};
