// How the help lists the commands. What a single command does is declared with its operation.

/** The first words, by job, each with a summary that fits on one line. */
export const JOBS: { title: string; commands: Record<string, string> }[] = [
  {
    title: "Check and compile",
    commands: {
      check: "Find faults in playbooks and custom functions.",
      drift: "Say whether each playbook's Python belongs to its graph.",
      compile: "Generate the Python from the graph, as the editor would.",
      show: "Show a playbook's blocks and edges, or one block's Python.",
      query: "Find the blocks or playbooks that match an expression.",
      inventory: "List what is in use, and who uses it.",
    },
  },
  {
    title: "Run and test",
    commands: {
      run: "Run a playbook offline, and show what each block did.",
      test: "Run tests offline, and measure what they cover.",
    },
  },
  {
    title: "Review and merge",
    commands: {
      diff: "Say what changed, by block and field.",
      "layout-only": "Pass only if nothing but the layout changed.",
      graph: "Draw a playbook as SVG or Mermaid.",
      docs: "Write a site for browsing a repository's playbooks.",
      merge: "Merge two versions by block and field.",
      "git-setup": "Teach this clone to diff, merge and check playbooks.",
    },
  },
  {
    title: "Write",
    commands: {
      new: "Build a playbook from a YAML spec.",
      spec: "Turn playbooks into YAML specs.",
      edit: "Add, change, rename or remove blocks.",
      rename: "Rename a thing, and change all that use it.",
      extract: "Move blocks into a new child playbook.",
      block: "Read and make the editor's clipboard payloads.",
    },
  },
  {
    title: "Ship",
    commands: {
      pull: "Write an instance's playbooks as files.",
      status: "Say what changed here, on the instance, or on both.",
      push: "Check playbooks, then import those that changed.",
      pack: "Write playbooks as archives that SOAR imports.",
      unpack: "Write the contents of export archives as files.",
    },
  },
  {
    title: "Work with live systems",
    commands: {
      soar: "Read and change a SOAR instance: cases, runs, content, users.",
      s1: "Read SentinelOne and threat intelligence.",
      doctor: "Check the connection to SOAR, and this set-up's safety.",
      sandbox: "Serve stand-ins, to try every command with no server.",
    },
  },
  {
    title: "Serve AI assistants",
    commands: {
      mcp: "Serve the operations over MCP.",
      guard: "Put a least-privilege proxy in front of a Splunk MCP server.",
      token: "Manage the tokens of a shared server.",
      approval: "Decide the calls that are held for approval.",
      policy: "See what the policy would decide.",
      audit: "Read and verify the audit log.",
      halt: "Stop every write by an assistant.",
    },
  },
  {
    title: "Set up",
    commands: {
      init: "Set a repository up: config, baseline, hooks and pipeline.",
      completion: "Print tab completion for bash, zsh, fish or PowerShell.",
    },
  },
];

/** Git runs these, so they are not listed. */
export const PLUMBING = ["git-driver", "hook"];

/** What each command with commands under it is for. */
export const GROUPS: Record<string, string> = {
  ...Object.assign({}, ...JOBS.map(({ commands }) => commands)),
  "git-driver": "What git runs to compare and merge files, after git-setup.",
  hook: "What git's hooks run, after git-setup or under pre-commit.",
  "soar container": "Events and cases.",
  "soar artifact": "The artifacts of a container.",
  "soar note": "The notes of a container.",
  "soar comment": "The comments on a container.",
  "soar run": "Playbook runs, their logs, and why they failed.",
  "soar action-run": "Action runs and their results.",
  "soar playbook": "Run, read, compare, import and export playbooks.",
  "soar action": "Find and run app actions.",
  "soar repo": "Source control repositories.",
  "soar function": "Custom functions.",
  "soar app": "Installed apps and their actions.",
  "soar asset": "Configured assets.",
  "soar custom-list": "Custom lists and their rows.",
  "soar system": "Version, health, licence and settings.",
  "soar status": "The statuses that a container can have.",
  "soar severity": "The severities that a container can have.",
  "soar custom-field": "The custom fields of containers.",
  "soar cef": "CEF fields.",
  "soar workbook": "Workbook templates.",
  "soar user": "Users.",
  "soar role": "Roles and their permissions.",
  "soar rest": "Raw REST requests.",
  "soar contract": "Test that an instance answers as soarctl expects.",
  "soar datapath": "Test that one action's output fits another's input.",
  "soar catalogue": "Save an instance's apps and assets, for checks offline.",
  "s1 alert": "Alerts, their notes and history.",
  "s1 misconfiguration": "Cloud misconfigurations.",
  "s1 vulnerability": "Vulnerabilities found on assets.",
  "s1 inventory": "The asset inventory.",
  "s1 ai": "Ask Purple AI.",
  "s1 query": "Run a PowerQuery.",
  "s1 intel": "Look up hashes, URLs, domains and addresses in VirusTotal.",
  "s1 cve": "Look up CVEs.",
  "s1 time": "Work out times for queries.",
};
