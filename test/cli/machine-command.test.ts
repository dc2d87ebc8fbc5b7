import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { Folder, isRunning, succeeded } from '../probe/harness';
import { MODEL, noPython, pidsIn, QUICK, STUCK_WORKLOAD, withCuda, withTorch } from '../probe/stand-ins';
import { fixturePath } from '../support/cases';
import { COMMAND } from '../support/command';

const LINEAR = resolve(fixturePath('linear'));

/** Runs the command in 8 GB of address space. */
const limited = (folder: Folder, ...args: string[]) =>
  folder.run('sh', ['-c', 'ulimit -v 8000000; exec "$@"', 'sh', process.execPath, COMMAND, ...args]);

describe.runIf(process.platform === 'linux')('on an ordinary machine', () => {
  test('with the address space limited, as on a login node, report runs', async () => {
    const times = Array<number>(1_000_000).fill(1.5);
    const samples = { submitMs: times, eventMs: times, wallMs: times };
    const large = JSON.stringify({ ...JSON.parse(readFileSync(LINEAR, 'utf8')), samples });
    const { stdout } = await succeeded(
      limited(new Folder(), 'report', new Folder().write('large.json', large)),
    );
    expect(stdout).toContain('median of 1,000,000 runs');
  });

  test.skipIf(noPython)('and so do both probes', async () => {
    await succeeded(limited(withTorch(), 'measure', ...QUICK, '--size', '8'));
    await succeeded(limited(withCuda({}).folder, 'measure', '--source', 'driver', ...QUICK, '--size', '8'));
  });

  test('and so does render, with pictures, a formula and a character outside our fonts', async () => {
    const folder = new Folder();
    const card = { title: 'Tea ☕', image: resolve('docs/gelu.png'), formula: 'x^2', seconds: 1 };
    const props = { timings: LINEAR, logo: resolve('public/example-logo.svg'), acts: [card], videoFps: 12 };
    await succeeded(limited(folder, 'render', '--props', folder.write('card.json', JSON.stringify(props))));
    expect(readdirSync(join(folder.path, 'out'))).toContain('gpu-timing.mp4');
  });

  test.each(['pnpm.cjs', 'yarn.js'])('the set-up under %s installs with npm', async (manager) => {
    const folder = new Folder();
    folder.write('package-lock.json', '{"packages": {"node_modules/zod": {"version": "1"}}}');
    folder.write('bin/npm', '#!/bin/sh\necho "npm $*"; exit 1\n', 0o755);
    folder.env = {
      npm_execpath: folder.write(manager, 'console.log("not npm")'),
      PATH: `${join(folder.path, 'bin')}:${process.env.PATH}`,
    };
    expect((await folder.run(process.execPath, [resolve('scripts/bootstrap.js')])).stdout).toBe(
      'npm ci --include=dev\n',
    );
  });

  test.skipIf(noPython)('SIGTERM to npm stops the measurement that it started', async () => {
    const folder = withTorch();
    folder.write('model.py', STUCK_WORKLOAD);
    const running = folder.run('npm', [
      '--prefix',
      process.cwd(),
      'run',
      'measure',
      '--',
      ...MODEL,
      '--output',
      'a.json',
    ]);
    const pids = await vi.waitFor(() => pidsIn(running.stderr()), 60_000);
    running.child.kill('SIGTERM');
    await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), 10_000);
    await running;
    expect(existsSync(join(folder.path, 'a.json'))).toBe(false);
  });

  test('Ctrl-C ends the reading of a huge file', async () => {
    const folder = new Folder();
    const fifo = join(folder.path, 'huge.json.gz');
    await succeeded(folder.run('mkfifo', [fifo]));
    const running = folder.run(process.execPath, [COMMAND, 'report', fifo]);
    // The write ends only once the command has taken the file.
    await writeFile(fifo, gzipSync(`[${'{},'.repeat(14e6)}{}]`, { level: 1 }));
    running.child.kill('SIGINT');
    expect([(await running).stderr, running.child.signalCode]).toEqual(['', 'SIGINT']);
  });
});

describe('render loses no file', () => {
  test.each([
    ['in.mp4', ['--timings', 'in.mp4', '--output', 'in.mp4'], /in\.mp4 is an input/],
    ['notes.mp4', ['--output', 'notes.mp4'], /notes\.mp4 exists and is not an MP4/],
    ['v.props.json', ['--timings', 'a.json', '--versus', 'v.props.json', '--output', 'v.mp4'], /is an input/],
    ['v.1.png', ['--cards', '--output', 'v.gif'], /v\.1\.png exists and is not a PNG/],
  ])('%s stays under %j', async (name, args, message) => {
    const folder = new Folder();
    for (const copy of [name, 'a.json']) cpSync(LINEAR, join(folder.path, copy));
    const { status, stderr } = await folder.run(process.execPath, [COMMAND, 'render', ...args]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect([folder.text(name), readdirSync(folder.path).length]).toEqual([folder.text('a.json'), 2]);
  });

  test.each([
    ['render', []],
    ['regenerate', ['--python', 'never-started']],
  ])('%s leaves a hand-written props file', async (command, args) => {
    const folder = new Folder();
    cpSync(LINEAR, join(folder.path, 'timings.json'));
    const props = '{"locale": "en", "timings": "timings.json"}';
    folder.write('weekly.props.json', props);
    const { status, stderr } = await folder.run(process.execPath, [
      COMMAND,
      command,
      ...args,
      '--props',
      'weekly.props.json',
      '--output',
      'weekly.mp4',
    ]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining('weekly.props.json exists and is not a props file that render wrote'),
    ]);
    expect(folder.text('weekly.props.json')).toBe(props);
  });
});

test('regenerate finds a clash of its outputs before it measures', async () => {
  const args = ['--python', 'never-started', '--save-trace', 'z.props.json', '--output', 'z.mp4'];
  expect(await new Folder().run(process.execPath, [COMMAND, 'regenerate', ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Two outputs'),
  });
});

test('regenerate does not measure over the file that its props compare with', async () => {
  const folder = new Folder();
  const earlier = folder.write('earlier.json', readFileSync(LINEAR, 'utf8'));
  const props = folder.write('weekly.json', JSON.stringify({ versus: earlier }));
  const args = ['--python', 'never-started', '--props', props, '--timings', earlier];
  expect(await folder.run(process.execPath, [COMMAND, 'regenerate', ...args])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('earlier.json is an input of this command'),
  });
});

test('in a checkout, render says that public/ won over a file beside the props', async () => {
  const folder = new Folder();
  cpSync(LINEAR, join(folder.path, 'timings.json'));
  const args = [
    '--props',
    folder.write('weekly.json', '{"timings": "timings.json", "acts": [{"title": "Brief", "seconds": 1}]}'),
    '--output',
    join(folder.path, 'a.mp4'),
  ];
  const { stderr } = spawnSync(process.execPath, [COMMAND, 'render', ...args], {
    encoding: 'utf8',
  });
  expect(stderr).toContain(`read from ${join('public', 'timings.json')}, and not from ${folder.path}`);
});

test('a key that a props file has twice gets a warning', async () => {
  const args = [COMMAND, 'words', '--props', resolve(fixturePath('../cases/duplicate-key'))];
  expect((await succeeded(new Folder().run(process.execPath, args))).stderr).toMatch(/has the key \S+ twice/);
});
