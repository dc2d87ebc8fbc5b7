// A global set-up. The tests start Python some 300 times, and a shim such as pyenv's can take longer than Python does.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export default function putPythonFirstOnPath() {
  const { status, stdout } = spawnSync('python3', ['-c', 'import sys; print(sys.executable)']);
  if (status !== 0) return;
  const folder = mkdtempSync(join(tmpdir(), 'python-'));
  symlinkSync(String(stdout).trim(), join(folder, 'python3'));
  process.env.PATH = folder + delimiter + process.env.PATH;
  return () => rmSync(folder, { recursive: true });
}
