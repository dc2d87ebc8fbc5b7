import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, PROBE, PYTHON, succeeded } from './harness';

export const TORCH_STAND_IN = join(PACKAGE_ROOT, 'test/stand-ins/pytorch');
const CUDA_STAND_IN = pathToFileURL(join(PACKAGE_ROOT, 'test/stand-ins/cuda/preload.js')).href;

export const MODEL = ['--workload', 'model.py:make'];
/** A measurement, damaged, so that it may be replaced and is easy to tell from a new one. */
export const EARLIER = '{"version": 1, "source": "earlier';
export const QUICK = ['--samples', '12', '--warmup', '2', '--warmup-time', '0'];

/** Whether to skip for want of a program. CI never skips: there the test fails. */
export function lacks(program: string, ...args: string[]): boolean {
  return process.env.CI !== 'true' && spawnSync(program, args).error !== undefined;
}

export const noPython = lacks(PYTHON, '--version');

export function withTorch(settings: object = {}, env: NodeJS.ProcessEnv = {}): Folder {
  return new Folder({ PYTHONPATH: TORCH_STAND_IN, STAND_IN_TORCH: JSON.stringify(settings), ...env });
}

/** Copies a folder of Python's modules, without the compiled ones. */
export function copyModules(from: string, to: string): void {
  cpSync(from, to, { recursive: true, filter: (it) => !it.includes('__pycache__') });
}

/** Like PyTorch itself, this stand-in is told from the user's code by its folder, site-packages. */
export function withInstalledTorch(): Folder {
  const folder = withTorch();
  folder.env.PYTHONPATH = join(folder.path, 'site-packages');
  copyModules(TORCH_STAND_IN, folder.env.PYTHONPATH);
  return folder;
}

export function withCuda(settings: object = {}) {
  const folder = new Folder({ NODE_OPTIONS: `--import ${CUDA_STAND_IN}` });
  folder.env.STAND_IN_CUDA = JSON.stringify({ log: join(folder.path, 'log.json'), ...settings });
  const log = (): { calls: string[]; leaked: string[]; pid: number } => JSON.parse(folder.text('log.json'));
  return { folder, log };
}

/** A workload file whose `make` returns a function with this body. */
export function workloadSource(body: string, setup = ''): string {
  const indent = (code: string, by: string) => code.replace(/^/gm, by);
  return [
    'import os, sys, subprocess, time, torch',
    'from torch import gpu',
    'def make():',
    indent(setup, '    '),
    '    def call():',
    indent(body, '        '),
    '    return call',
  ].join('\n');
}

/** Runs the probe by itself on a workload file with this source. */
export async function measured(folder: Folder, source: string, ...options: string[]) {
  folder.write('model.py', source);
  await succeeded(folder.python(PROBE, ...QUICK, '--budget', '3', ...MODEL, ...options));
  return folder.analyze();
}

export function inNotebook(folder: Folder, ...lines: string[]) {
  const cell = [
    `import sys, json, torch; sys.path.append(${JSON.stringify(join(PROBE, '..'))})`,
    'import gpu_timing_probe as probe; from gpu_timing_probe import measure; gpu = getattr(torch, "gpu", None)',
    'QUICK = dict(samples=5, warmup=0, budget=1)',
    ...lines,
  ];
  return succeeded(folder.python('-B', folder.write('cell.py', cell.join('\n'))));
}

/** Starts a child of its own, tells both process ids, and never returns. */
export const STUCK_WORKLOAD = workloadSource(
  'print("pids", os.getpid(), helper.pid, flush=True)\nsum(range(10**12))',
  'helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])',
);

export function pidsIn(stderr: string): number[] {
  const match = /pids (\d+) (\d+)/.exec(stderr);
  if (!match) throw new Error(`The workload has not started:\n${stderr}`);
  return match.slice(1).map(Number);
}

/** The value of a Python expression for each `it`, from one process. */
export async function inPython(expression: string, cases: unknown[], folder = withTorch()): Promise<any[]> {
  folder.write('cases.json', JSON.stringify(cases));
  const program = `print(json.dumps([${expression} for it in json.load(open("cases.json", "rb"))]))`;
  return JSON.parse((await inNotebook(folder, program)).stdout);
}
