// The rules that read hand-written Python, on the shapes that it takes.
import { expect, test } from "vitest";
import { lint } from "../../src/lint/lint.ts";
import { PRESETS, RECOMMENDED } from "../../src/lint/presets.ts";
import { code, customFunction, playbook } from "../support/graphs.ts";

const PATHS = { name: "work", jsonPath: "work.json", pythonPath: "work.py", json: "{}" };

function inFunction(body: string, { type = "item", outputs = [] as string[] } = {}): string[] {
  const document = {
    inputs: [{ name: "names", input_type: type }],
    outputs: outputs.map((data_path) => ({ data_path })),
  };
  const python = `import json, re\nimport phantom.rules as phantom\ndef work(names=None, **kwargs):\n${body.replace(/^/gm, "    ")}\n`;
  return lint({ ...PATHS, kind: "function", document, python }, RECOMMENDED).map(({ rule }) => rule);
}

test.each([
  ["names = names.split(',')", true],
  ["return re.findall('a', names)", true],
  ["return 'Dear ' + names", true],
  ["return [name.strip() for name in names]", false],
  ["return ', '.join(names) + '.'", false],
  ["names = names[0]\nreturn names.strip()", false],
  ["return names.split() if isinstance(names, str) else names", false],
  ["for names in kwargs:\n    print(names.strip())", false],
  ["try:\n    names = names.split()\nexcept AttributeError:\n    pass", false],
])("a list as text: %j", (body, isFault) => {
  expect(inFunction(body, { type: "list" })).toEqual(isFault ? ["list-as-text"] : []);
});

test.each([
  ["outputs = {}\noutputs['size'] = 1\nassert json.dumps(outputs)\nreturn outputs", true],
  ["rows = []\nfor one in names:\n    rows.append({'size': one['total']})\nreturn rows", true],
  ["return [dict(size=1) for _ in names]", true],
  ["outputs = {}\noutputs.update(total=1)\nreturn outputs", false],
  ["row = {}\nrows = [row]\nrow['total'] = 1\nreturn rows", false],
  ["outputs = {}\noutputs[names] = 1\nreturn outputs", false],
  ["outputs = {}\noutputs[f'{names}'] = 1\nreturn outputs", false],
  ["outputs = {}\nkwargs['fill'](outputs)\nreturn outputs", false],
  ["outputs = {}\nsame = outputs\nsame['total'] = 1\nreturn outputs", false],
  ["outputs = {}\nexec(names)\nreturn outputs", false],
  ["return {**kwargs}", false],
  ["return json.loads(names)", false],
  ["return names", false],
])("an output that is never set: %j", (body, isFault) => {
  expect(inFunction(body, { outputs: ["*.total"] })).toEqual(isFault ? ["unreturned-output"] : []);
});

test.each([
  ["re.search('\\bword', names)", true],
  ["pattern = '\\b' + names\nre.compile(pattern)", true],
  ["re.sub('(a)', '\\1', names)", true],
  ["PATTERNS = {'id': '\\b[0-9]+'}", true],
  ["re.search(r'\\bword', names)", false],
  ["re.search('\\\\bword', names)", false],
  ["re.sub('[\\b]', '', names)", false],
  ["re.search('a', 'one\\b')", false],
  ["return names.replace('\\b', '')", false],
])("a backspace in a pattern: %j", (body, isFault) => {
  expect(inFunction(body)).toEqual(isFault ? ["backspace-in-pattern"] : []);
});

test.each([
  ["user = kwargs['user']\nphantom.prompt2(user=user)", false],
  ["phantom.prompt2(user='', role='Analyst')", false],
  ["phantom.prompt2(user='')", true],
  ["container = {}\nuser = container.get('owner_name')\nphantom.prompt2(user=user)", true],
  ["container = {}\nuser = container.get('owner_name')\nif user:\n    phantom.prompt2(user=user)", false],
])("a prompt to nobody: %j", (body, isFault) => {
  expect(inFunction(body)).toEqual(isFault ? ["empty-recipient"] : []);
});

const NOTHING_HERE = () => ({ certain: false, isWhole: false, isOwn: false, find: () => undefined, names: () => [] });

function prefixRules(blocks: any[], preset: keyof typeof PRESETS): string[] {
  return lint({ ...PATHS, playbook: playbook(blocks), graphOnly: true }, PRESETS[preset], NOTHING_HERE)
    .map(({ rule }) => rule)
    .filter((rule) => rule.endsWith("-prefix"));
}

test.each(['"dev/Close"', 'f"dev/{action}"', '"dev/" + action', '"dev/{}".format(action)', "callee"])(
  "a private prefix in %s",
  (callee) => {
    const calling = code(
      "call",
      [],
      [],
      `    callee = "dev/Close"\n    phantom.playbook(${callee}, container=container)\n`,
    );
    expect(prefixRules([calling], "recommended")).toEqual(["private-prefix"]);
    const drawn = customFunction("tag", "tag", {}, { customFunction: { name: "tag", repoName: "dev" } });
    expect(prefixRules([calling, drawn], "recommended")).toEqual([]);
  },
);

test("Splunk's preset refuses `local/` in a block and in code", () => {
  const calling = code("call", [], [], '    phantom.custom_function(custom_function="local/other", parameters=[])\n');
  const blocks = [calling, customFunction("tag", "tag", {})];
  expect(prefixRules(blocks, "recommended")).toEqual([]);
  expect(prefixRules(blocks, "splunk-community")).toEqual(["repository-prefix", "repository-prefix"]);
});

test.each([
  ["names.strip()", true],
  ["names == 'a'", true],
  ["if not names:\n    ValueError('empty')", true],
  ["kwargs['url'] + '/1'", true],
  ["names = names.strip()", false],
  ["total = (1\n    + 2)", false],
  ["found = (\n    names == 'a')", false],
  ["try:\n    names + ''\nexcept TypeError:\n    pass", false],
  ["names.replace('a', 'b', inplace=True)", false],
  ["import os\nos.replace('a', 'b')", false],
  ["def ReportError():\n    pass\nReportError()", false],
])("discarded-result: %j", (body, isFault) => {
  expect([...new Set(inFunction(body))]).toEqual(isFault ? ["discarded-result"] : []);
});

test.each([
  ["if names == 'a' or 'b':\n    pass", true],
  ["if (kwargs and 'a') or names:\n    pass", true],
  ["if 'a' and 'b' in names or 'c':\n    pass", true],
  ["return names is 'a'", true],
  ["return names is not []", true],
  ["if names == 'a' or 'b' in names:\n    pass", false],
  ["if (names or 'a') == 'a':\n    pass", false],
  ["print(names or 'a')", false],
  ["return names is None", false],
])("constant-test: %j", (body, isFault) => {
  expect([...new Set(inFunction(body))]).toEqual(isFault ? ["constant-test"] : []);
});

test.each([
  ["step = len(names) / 2\nreturn range(step)", true],
  ["levels = ['low', 'high']\nlevel = names / 50 if names else 0\nreturn levels[level]", true],
  ["return names[len(names) / 2:]", true],
  ["step = names / 2\nstep = int(step)\nreturn range(step)", false],
  ["levels = {0: 'low'}\nlevel = names / 2\nreturn levels[level]", false],
  ["half = names / 2\nreturn str(half)", false],
])("fraction-as-index: %j", (body, isFault) => {
  expect([...new Set(inFunction(body))]).toEqual(isFault ? ["fraction-as-index"] : []);
});

test.each([
  ["return {'_filter_label': 'events'}", true],
  ["kwargs['_filter_name__icontains'] = f'{names}'", true],
  ["return f'container?page=0&_filter_name={names}'", true],
  ["return {'_filter_name': f'\"{names}\"'}", false],
  ["return {'_filter_container': f'{names}'}", false],
  ["names = json.dumps(names)\nreturn f'container?_filter_name={names}'", false],
  ["return 'container?_filter_name={}'.format(json.dumps(names))", false],
])("unquoted-filter: %j", (body, isFault) => {
  expect([...new Set(inFunction(body))]).toEqual(isFault ? ["unquoted-filter"] : []);
});

test.each([
  ["headers = {'a': 1}\nphantom.requests.get(names)", true],
  ["params = {'a': 1}\nphantom.requests.get(names, params)", false],
  ["params = {'a': 1}\nphantom.requests.get(f'{names}?{params}')", false],
  ["phantom.requests.get(names)\nparams = {'a': 1}", false],
])("unsent-parameters: %j", (body, isFault) => {
  expect([...new Set(inFunction(body))]).toEqual(isFault ? ["unsent-parameters"] : []);
});

test.each([
  ["return names.lower() in ('true', 'yes')", true],
  ["if not isinstance(names, str):\n    raise TypeError()\nreturn names.lower() == 'true'", true],
  ["return isinstance(names, str) and names.lower() == 'true'", false],
  ["names = str(names)\nreturn names.lower() == 'true'", false],
  ["return names is True or names.lower() == 'true'", false],
  ["return names.lower() == 'all'", false],
])("boolean-as-text: %j", (body, isFault) => {
  expect([...new Set(inFunction(body))]).toEqual(isFault ? ["boolean-as-text"] : []);
});
