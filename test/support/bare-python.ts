// A global set-up. The tests start Python some 500 times, and need none of its installed packages.
// An empty environment starts several times faster than one with those, or than a shim such as pyenv's.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export default function putBarePythonOnPath() {
  const folder = mkdtempSync(join(tmpdir(), 'python-'));
  // If this fails, the folder stays empty and the usual Python is found.
  spawnSync('python3', ['-m', 'venv', '--without-pip', folder]);
  const python = join(folder, 'bin', 'python3');
  if (existsSync(python)) {
    const ask = 'import sysconfig; print(sysconfig.get_path("purelib"))';
    const packages = execFileSync(python, ['-c', ask], { encoding: 'utf8' }).trim();
    cpSync(join(import.meta.dirname, 'sitecustomize.py'), join(packages, 'sitecustomize.py'));
    // The probe writes no bytecode, so each start would compile the stand-ins again.
    spawnSync(python, ['-m', 'compileall', packages, join(import.meta.dirname, '../stand-ins')]);
  }
  process.env.PATH = join(folder, 'bin') + delimiter + process.env.PATH;
  return () => rmSync(folder, { recursive: true });
}
