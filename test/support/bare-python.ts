// A global set-up. The tests start Python some 300 times, and need none of its installed packages.
// An empty environment starts several times faster than one with those, or than a shim such as pyenv's.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export default function putBarePythonOnPath() {
  const folder = mkdtempSync(join(tmpdir(), 'python-'));
  // If this fails, the folder stays empty and the usual Python is found.
  spawnSync('python3', ['-m', 'venv', '--without-pip', folder]);
  process.env.PATH = join(folder, 'bin') + delimiter + process.env.PATH;
  return () => rmSync(folder, { recursive: true });
}
