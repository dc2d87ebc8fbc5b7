import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { type Measurement, measurementSchema } from '../../src/recording/schema/measurement';
import { chooseRun } from '../../src/recording/read';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { COMMAND } from '../support/command';

/** TEST_PYTHON names another, since the probe follows a script's lines in one way before Python 3.12. */
export const PYTHON = process.env.TEST_PYTHON ?? (process.platform === 'win32' ? 'python' : 'python3');
export const PROBE = join(PACKAGE_ROOT, 'src/probe/torch/gpu_timing_probe.py');

export interface Ended {
  status: number | null;
  stdout: string;
  stderr: string;
}

export type Running = Promise<Ended> & { child: ChildProcess; stderr: () => string };

/** Lists the fields that parsing has removed, as paths such as "timeline.totals.name". */
function listDroppedFields(written: unknown, parsed: any, path: string[] = []): string[] {
  if (typeof written !== 'object' || written === null) return [];
  return Object.entries(written).flatMap(([key, value]) => {
    const fieldPath = Array.isArray(written) ? path : [...path, key];
    return key in parsed ? listDroppedFields(value, parsed[key], fieldPath) : fieldPath.join('.');
  });
}

/** A user's folder for one test, and the commands that they run in it. */
export class Folder {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), 'probe test ')));

  constructor(public env: NodeJS.ProcessEnv = {}) {
    onTestFinished(() => rmSync(this.path, { recursive: true, force: true }));
  }

  write(name: string, content: string, mode?: number): string {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  text(name: string): string {
    return readFileSync(join(this.path, name), 'utf8');
  }

  /** Every field must be known to the schema, which would drop a misspelt one in silence. */
  read(name = 'timings.json'): Measurement {
    const raw = JSON.parse(this.text(name));
    const parsed = measurementSchema.parse(raw);
    const dropped = [...new Set(listDroppedFields(raw, parsed))].join(', ');
    if (dropped) {
      throw new Error(
        `The probe wrote ${dropped}, which the schema lacks. Add each as an optional field in ` +
          'src/recording/schema/, describe it in docs/measurement-format.md, and run "npm run probe".',
      );
    }
    return parsed;
  }

  analyze(name = 'timings.json') {
    const analysis = analyzeRun(chooseRun(this.read(name), name));
    return { ...analysis, codes: analysis.findings.map((finding) => finding.code) };
  }

  run(program: string, args: string[]): Running {
    const child = spawn(program, args, {
      cwd: this.path,
      env: { ...process.env, npm_command: '', ...this.env },
    });
    onTestFinished(() => void child.kill());
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
    return Object.assign(ended, { child, stderr: () => output.stderr });
  }

  measure(...args: string[]): Running {
    return this.run(process.execPath, [COMMAND, 'measure', ...args]);
  }

  python(...args: string[]): Running {
    return this.run(PYTHON, args);
  }
}

export async function succeeded(running: Promise<Ended>): Promise<Ended> {
  const ended = await running;
  if (ended.status !== 0) throw new Error(`Exit status ${ended.status}:\n${ended.stderr}`);
  return ended;
}

/** A zombie, which only waits for its parent to notice, is not running. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The winner's code in the output of --tune. */
export const linesToPaste = (stdout: string) => /^ {2}Paste [^]*?\n\n([^]*?)\n\nTrials /m.exec(stdout)![1];
