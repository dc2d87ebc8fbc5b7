// Joins the modules of the Python probe into the one file that people copy, and that is sent over ssh.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PACKAGE_ROOT } from '../src/system/package-root';

export const PROBE_PACKAGE = join(PACKAGE_ROOT, 'src/probe/python/gpu_timing_probe');
const SINGLE_FILE = join(PACKAGE_ROOT, 'src/probe/torch/gpu_timing_probe.py');

const NOTICE = `# Generated from src/probe/python/gpu_timing_probe by \`npm run probe\`. Edit the modules there, not this file.
# Copy it anywhere, and import it or run it: python gpu_timing_probe.py --workload model.py:make`;
const DOCSTRING = /^"""([^]*?)"""\n/;
const IMPORT = /^(?:import .+|from (\S+) import (\([^)]*\)|.+))\n/gm;
const DEFINITION = /^(?:def|class) (\w+)|^(\w+(?:, \w+)*)(?:: .+?)? = /gm;

/** The modules will share one namespace, so each top-level name must be defined once and never renamed. */
export function singleFileProbe(folder = PROBE_PACKAGE): string {
  const read = (module: string) => readFileSync(join(folder, `${module}.py`), 'utf8');
  const plainImports = new Set<string>();
  const namesFrom = new Map<string, string[]>();
  const definedIn = new Map<string, string>();
  const sections = new Map<string, string>();

  function add(module: string, importers: string[] = []): void {
    if (importers.includes(module)) throw new Error(`Circular import: ${[...importers, module].join(' > ')}`);
    if (sections.has(module)) return;
    const source = read(module);
    if (/^ +from \.|^from \. |^from \..* as /m.test(source)) {
      throw new Error(`${module}.py must import its neighbours at the top, as "from .module import name".`);
    }
    for (const [line, from, names = ''] of source.matchAll(IMPORT)) {
      if (from === undefined) plainImports.add(line);
      else if (from.startsWith('.')) add(from.slice(1), [...importers, module]);
      else namesFrom.set(from, [...(namesFrom.get(from) ?? []), ...(names.match(/\w+( as \w+)?/g) ?? [])]);
    }
    const code = source.replace(DOCSTRING, '').replace(IMPORT, '').trim();
    for (const name of [...code.matchAll(DEFINITION)].flatMap((it) => (it[1] ?? it[2] ?? '').split(', '))) {
      const other = definedIn.get(name);
      if (other) throw new Error(`${name} is defined in both ${other}.py and ${module}.py.`);
      definedIn.set(name, module);
    }
    const heading = `---- ${module}.py\n${DOCSTRING.exec(source)?.[1]?.trim() ?? ''}`;
    sections.set(module, `${heading.replace(/^/gm, '# ').replace(/ +$/gm, '')}\n\n${code}`);
  }

  add('__init__');
  add('__main__');
  sections.delete('__init__');
  namesFrom.delete('__future__');
  const imports = [
    ...[...plainImports].sort(),
    ...[...namesFrom]
      .map(([from, all]) => `from ${from} import ${[...new Set(all)].sort().join(', ')}\n`)
      .sort(),
  ];
  const top = [NOTICE, DOCSTRING.exec(read('__init__'))?.[0], 'from __future__ import annotations\n'];
  return `${[...top, imports.join('')].join('\n')}\n${[...sections.values()].join('\n\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(SINGLE_FILE, singleFileProbe());
