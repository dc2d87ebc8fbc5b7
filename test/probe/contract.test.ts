// The Zod schema of a measurement is the contract between the probe and its readers. These tests hold the
// probe's Python and the manual to it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { NODE_FLAGS } from '../../scripts/node-flags.js';
import { generatePythonSchema, PYTHON_SCHEMA_FILE } from '../../scripts/python-schema';
import { PROBE_PACKAGE } from '../../src/probe/torch/single-file';
import { measurementSchema } from '../../src/recording/schema/measurement';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, PROBE, succeeded } from './harness';
import { inNotebook, noPython, QUICK, withTorch, workloadSource } from './stand-ins';

const readProjectFile = (path: string) => readFileSync(join(PACKAGE_ROOT, path), 'utf8');

test('schema.py is up to date: run "npm run probe" if it is not', () => {
  expect(readFileSync(PYTHON_SCHEMA_FILE, 'utf8')).toBe(generatePythonSchema());
});

/** Each is the body of a function with one misspelling: the misspelt word, and the right one. */
const MISSPELLINGS = [
  ['return {"exection": {"graphed": True}}', 'exection', 'execution'],
  ['return {"execution": {"graphd": True}}', 'graphd', 'graphed'],
  ['return {"output": {"check": "difers"}}', 'difers', 'differs'],
  ['return {"gpuAlone": {"leftOut": "ful-queue"}}', 'ful-queue', 'full-queue'],
  ['return {"trials": [{"name": "", "cures": ["compiel"]}]}', 'compiel', 'compile'],
  ['return {"trials": [{"name": "", "cures": [], "failure": {"code": "crash"}}]}', 'crash', 'crashed'],
  ['print(run.facts["samples"]["evntMs"])', 'evntMs', 'eventMs'],
  ['print(run.facts.get("execution", {}).get("graphd"))', 'graphd', 'graphed'],
  ['print(run.facts.get("conditions", {}).get("cache") == "cool")', 'cool', 'cold'],
  ['print("timelin" in run.facts)', 'timelin', 'timeline'],
] as const;

function writePasses(bodies: string[]): string {
  const imports = 'from .schema import PartialMeasurement\nfrom .workload_run import WorkloadRun\n';
  const passes = bodies.map(
    (body, index) => `def pass_${index}(run: WorkloadRun) -> "PartialMeasurement | None": ${body}\n`,
  );
  return imports + passes.join('');
}

/**
 * Pyright checks the key of `facts["memory"]`, but accepts any key in `facts.get("memory")` and in
 * `"memory" in facts`. The copy that is checked here has a subscript in the place of each. A subscript needs its key
 * in every member of a union, so `Trial | TrialPair` becomes `Trial`, which has the fields of both.
 * str() keeps pyright from taking one branch of an `if` for unreachable, and leaving it unchecked.
 */
function turnLookupsIntoSubscripts(source: string): string {
  return source
    .replaceAll('Trial | TrialPair', 'Trial')
    .replace(/\.(?:get|pop)\(("\w+")(?:, [^()]*)?\)/g, '[$1]')
    .replace(/("\w+") (?:not )?in ((?:[\w.]|\["\w+"\])+)(?![\w.([])/g, 'str($2[$1])');
}

interface Diagnostic {
  file: string;
  message: string;
  range: { start: { line: number } };
}

test('pyright finds a misspelt field or value, and none in the probe', async () => {
  const folder = new Folder();
  const modules = readdirSync(PROBE_PACKAGE).filter((name) => name.endsWith('.py'));
  const sources: Record<string, string> = {
    ...Object.fromEntries(modules.map((name) => [name, readFileSync(join(PROBE_PACKAGE, name), 'utf8')])),
    'misspelt.py': writePasses(MISSPELLINGS.map(([body]) => body)),
    'corrected.py': writePasses(MISSPELLINGS.map(([body, wrong, right]) => body.replace(wrong, right))),
  };
  for (const [name, source] of Object.entries(sources)) {
    folder.write(`probe/${name}`, turnLookupsIntoSubscripts(source));
  }
  const settings = { ...JSON.parse(readProjectFile('pyrightconfig.json')), include: ['probe'] };
  // The subscripts are of optional fields, on purpose.
  folder.write(
    'pyrightconfig.json',
    JSON.stringify({ ...settings, reportTypedDictNotRequiredAccess: false }),
  );

  const pyright = join(PACKAGE_ROOT, 'node_modules/pyright/index.js');
  const { stdout } = await folder.run(process.execPath, [...NODE_FLAGS, pyright, '--outputjson']);
  const diagnostics: Diagnostic[] = JSON.parse(stdout).generalDiagnostics;
  const listErrors = (name: string) => diagnostics.filter(({ file }) => file.endsWith(name));

  const importLines = 2;
  const caught = new Set(listErrors('misspelt.py').map(({ range }) => range.start.line - importLines));
  expect(MISSPELLINGS.filter((_, index) => !caught.has(index))).toEqual([]);
  expect(listErrors('corrected.py')).toEqual([]);
  // The subscripts cause errors of other kinds in the probe, so only unknown fields count here.
  const unknownFields = modules.flatMap((name) =>
    listErrors(join('probe', name))
      .filter(({ message }) => /is not a defined key|is an undefined item/.test(message))
      .map(({ message, range }) => `${name}:${range.start.line + 1}: ${message}`),
  );
  expect(unknownFields, 'Mend the spelling, or add the field in src/recording/schema/').toEqual([]);
});

describe.skipIf(noPython)('the fields that the probe writes', () => {
  test('are all in the schema, in a recording where every pass runs', async () => {
    const folder = withTorch();
    const network = [
      'class Network(torch.nn.Linear):',
      '    def forward(self, x):',
      '        gpu.launch(1, operator="aten::mm", shapes=[[2, 2], [2, 2]])',
      '        return x',
      'model, x = Network(2, 2, "cuda"), torch.rand([4])',
    ];
    const body = 'time.sleep(0.003)\nresult = model(x)\ngpu.read_back()\nreturn result';
    folder.write('model.py', workloadSource(body, network.join('\n')).replace('make()', 'make(size)'));
    const pair = ['--workload', 'model.py:make', '--versus', 'linear', '--size', '4', '--budget', '6'];
    await succeeded(folder.python(PROBE, ...QUICK, ...pair));

    const [own, builtIn] = [folder.read(), folder.read('timings.versus.json')];
    expect(own.timeline?.layers).toBeDefined();
    // A new pass that this workload does not reach would go unchecked. Other tests read scripts and trials.
    const unwritten = Object.keys(measurementSchema.shape).filter((key) => !(key in own || key in builtIn));
    expect(unwritten, 'Extend the workload above, so that the probe writes these').toEqual([
      'script',
      'cpuLines',
      'trials',
    ]);
  });

  test('fail any test that reads them if they are not, with what to add', async () => {
    const folder = withTorch();
    await inNotebook(
      folder,
      'facts = {"execution": {"usesNewThing": True}, "syncs": [{"file": "a.py", "line": 1, "count": 1, "waitMs": 1, "why": 1}]}',
      'probe.passes.EXPLAINING_PASSES.append(probe.passes.Pass("A new pass", lambda run: facts))',
      'measure(lambda: gpu.launch(1), **QUICK)',
    );
    expect(() => folder.read()).toThrow(
      /wrote execution\.usesNewThing, syncs\.why, which the schema lacks.*src\/recording\/schema/,
    );
  });
});

describe('docs/measurement-format.md', () => {
  type JsonSchema = z.core.JSONSchema.JSONSchema;
  const root = z.toJSONSchema(measurementSchema);

  /** Lists the paths of all fields. The fields of a list's items come after "[]", as in "syncs[].line". */
  function listFields(field: JsonSchema, path = ''): string[] {
    const { items, properties = {} } = root.$defs?.[field.$ref?.split('/').at(-1) ?? ''] ?? field;
    const innerFields = items
      ? listFields(items as JsonSchema, `${path}[]`).filter((it) => !it.endsWith('[]'))
      : Object.entries(properties).flatMap(([key, inner]) =>
          listFields(inner as JsonSchema, path ? `${path}.${key}` : key),
        );
    return path ? [path, ...innerFields] : innerFields;
  }

  const fields = listFields(root);
  const quoted = new Set(readProjectFile('docs/measurement-format.md').match(/(?<=`)[\w.]+(?=`)/g));

  test('describes every field of the schema', () => {
    const isGroup = (path: string) => !path.includes('.') && fields.some((it) => it.startsWith(`${path}.`));
    // The manual writes `memory.peakMiB` in full, and a deeper field by its own name alone.
    const names = fields
      .filter((path) => !isGroup(path))
      .map((path) => (/^\w+(\.\w+)?$/.test(path) ? path : path.split('.').at(-1)!));
    const missing = [...new Set(names)].filter((name) => !quoted.has(name));
    expect(missing, 'Describe these fields in docs/measurement-format.md, each in backticks').toEqual([]);
  });

  test('names no field that the schema lacks', () => {
    const paths = [...quoted].filter((name) => name.includes('.') && fields.includes(name.split('.')[0]!));
    expect(paths.filter((path) => !fields.includes(path))).toEqual([]);
  });
});
