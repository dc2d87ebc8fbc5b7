// Lints and formats the Python files with Ruff's WebAssembly build, so that npm alone brings the tool.
// `npm run lint` starts it with --liftoff-only, because optimizing that code takes ten times as long as running it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';

const FOLDERS = ['src', 'scripts', 'examples', 'test'];
const RULES = ['E', 'W', 'F', 'I', 'B', 'UP', 'SIM', 'RUF'];
const GENERATED = /gpu_timing_probe\.py$|[\\/]build[\\/]/;
const rewrite = process.argv.includes('--write');

/** @typedef {{ code: string, message: string, start_location: { row: number } }} Diagnostic */

let failed = false;
for (const folder of FOLDERS) {
  const select = folder === 'test' ? RULES : [...RULES, 'ANN0', 'ANN2'];
  const settings = { 'line-length': 110, 'target-version': 'py38', lint: { select } };
  const ruff = new Workspace(settings, PositionEncoding.Utf16);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const written = names.filter((name) => name.endsWith('.py') && !GENERATED.test(name));
  for (const file of written.map((name) => join(folder, name))) {
    const source = readFileSync(file, 'utf8');
    const formatted = ruff.format(source);
    if (rewrite) {
      if (formatted !== source) writeFileSync(file, formatted);
      continue;
    }
    /** @type {unknown} */
    const diagnostics = ruff.check(source);
    const faults = /** @type {Diagnostic[]} */ (diagnostics).map(
      (it) => `${file}:${it.start_location.row}: ${it.code} ${it.message}`,
    );
    if (formatted !== source) faults.push(`${file}: not formatted; run npm run format`);
    for (const fault of faults) console.error(fault);
    failed ||= faults.length > 0;
  }
}
process.exitCode = failed ? 1 : 0;
