import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { PYTHON } from '../probe/harness';
import { noPython, QUICK, TORCH_STAND_IN } from '../probe/stand-ins';
import { fixturePath } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
import { testInstalledStudio } from './studio-installed';
import { probe, start } from './support';

const newFolder = temporaryFolders();

/** As from a user's shell: without the settings that `npm test` passes down. */
const SHELL = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(npm_(?!config_(registry|cache))|INIT_CWD)/.test(name))
    .map((name) => [name, undefined]),
);

async function run(cwd: string, [program, ...args]: string[], env = {}) {
  const shell = process.platform === 'win32';
  return start(program, shell ? args.map((it) => `"${it}"`) : args, { cwd, shell, env: { ...SHELL, ...env } })
    .done;
}

async function succeed(cwd: string, command: string[], env = {}) {
  const ended = await run(cwd, command, env);
  expect(ended).toMatchObject({ status: 0 });
  return ended;
}

async function tarball() {
  const folder = newFolder();
  await succeed(process.cwd(), ['npm', 'pack', '--pack-destination', folder]);
  return join(folder, readdirSync(folder)[0]);
}

async function gitUrl() {
  const folder = newFolder();
  const { files } = JSON.parse(readFileSync('package.json', 'utf8'));
  const committed = files.filter((name: string) => name !== 'dist');
  for (const name of [
    ...committed,
    'README.md',
    'LICENSE',
    'package.json',
    'package-lock.json',
    '.gitignore',
  ])
    cpSync(name, join(folder, name), { recursive: true });
  const git = [
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'test']])
    await succeed(folder, [...git, ...args]);
  return `git+${pathToFileURL(folder)}`;
}

const stateOf = (folder: string) =>
  readdirSync(folder, { recursive: true }).map(
    (name) => `${name} ${statSync(join(folder, String(name))).mtimeMs}`,
  );

const project = newFolder();
const own = join(project, 'node_modules', 'gpu-timing-explainer');
/** What npx finds and starts. */
const bin = join(project, 'node_modules', '.bin', 'gpu-timing-explainer');
/** Where the picture is not the point, one short card stands for the film's acts. */
const BRIEF = { acts: [{ title: 'Brief', seconds: 1 }] };
let state: string[];

/** A machine whose only programs are Node and Python. */
const NO_BROWSER = { PATH: newFolder(), GPU_TIMING_BROWSER: join(project, 'none') };
symlinkSync(process.execPath, join(NO_BROWSER.PATH, basename(process.execPath)));
if (!noPython) {
  const python = execFileSync(PYTHON, ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' });
  symlinkSync(python.trim(), join(NO_BROWSER.PATH, PYTHON));
}

/** The second install replaces the first, and so finds the dependencies in place. */
async function install(source: string) {
  const env = { NODE_EXTRA_CA_CERTS: process.env.CERTIFICATES_FOR_NPM };
  await succeed(
    project,
    ['npm', 'install', '--prefer-offline', '--no-audit', '--allow-git=all', source],
    env,
  );
  state = stateOf(own);
}

const ownFiles = () =>
  readdirSync(own, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(own, name)).isFile())
    .map(
      (name) =>
        `${name} ${createHash('sha1')
          .update(readFileSync(join(own, name)))
          .digest('hex')}`,
    );

const expectUntouched = () => expect(stateOf(own)).toEqual(state);

beforeAll(async () => {
  put(project, 'package.json', '{}');
  await install(await tarball());
});

describe('Studio, from a tarball', () => testInstalledStudio(project, SHELL));

describe('from a tarball', () => {
  const home = project;

  test.each(['measure', 'render', 'regenerate', 'studio', 'report', 'words'])(
    '%s has help',
    async (command) => {
      expect((await succeed(home, [bin, command, '--help'])).stdout).toMatch(
        new RegExp(`Usage: .*${command}[^]*Example`),
      );
    },
  );

  test('regenerate renders nothing when measuring fails', async () => {
    const npx = ['npx', '--no', '--', 'gpu-timing-explainer'];
    const { status, stderr } = await run(home, [...npx, 'regenerate', '--python', 'no-such-python']);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('no-such-python') });
    expect(existsSync(join(home, 'out', 'gpu-timing.mp4'))).toBe(false);
  });

  test('render gives the bundled measurement, and says so, in the example channel', async () => {
    const channel = join(own, 'examples', 'channel.json');
    const flags = ['--props', channel, '--shape', 'vertical', '--acts', 'checklist'];
    const { stderr } = await succeed(home, [bin, 'render', ...flags], NO_BROWSER);
    expect(stderr).toContain('the bundled measurement');
    expect(existsSync(join(project, 'node_modules', '.remotion'))).toBe(false);
    expect(await probe(join(home, 'out', 'gpu-timing.mp4'))).toMatchObject([
      { height: 1920, nb_read_frames: '82' },
    ]);
    expect(readFileSync(join(home, 'out', 'gpu-timing.props.json'), 'utf8')).toContain(
      '"logo": "data:image/svg',
    );
  });

  test("render uses a timings.json in the user's folder, also where the props name it", async () => {
    cpSync(resolve(fixturePath('tiny')), join(home, 'timings.json'));
    put(home, 'weekly.json', JSON.stringify({ ...BRIEF, timings: 'timings.json' }));
    put(home, 'brief.json', JSON.stringify(BRIEF));
    for (const props of ['brief.json', 'weekly.json']) {
      const { stderr } = await succeed(home, [bin, 'render', '--props', props], NO_BROWSER);
      expect(stderr).toContain('Finding too-short');
      expect(stderr).not.toContain('bundled');
    }
  });
});

test("the package's own folder is untouched", expectUntouched);

describe('from a git URL', () => {
  const home = join(project, 'second');

  test('come the same files as from a tarball', async () => {
    const packed = ownFiles();
    rmSync(own, { recursive: true });
    await install(await gitUrl());
    mkdirSync(home);
    expect(readFileSync(join(project, 'package.json'), 'utf8')).toContain('git+');
    expect(packed.filter((file) => /^dist.*main\.js /.test(file))).toHaveLength(1);
    expect(existsSync(join(project, 'node_modules', 'tsx'))).toBe(false);
    expect(packed.length).toBeGreaterThan(100);
    expect(ownFiles()).toEqual(packed);
  });

  test.skipIf(noPython)("measure and regenerate write to the user's folder", async () => {
    const torch = { ...NO_BROWSER, PYTHONPATH: TORCH_STAND_IN, STAND_IN_TORCH: '{}' };
    const pair = ['--name', 'second', '--versus', 'linear', '--versus-name', 'third'];
    const small = [...QUICK, '--size', '8'];
    await succeed(home, [bin, 'measure', ...small, '--name', 'first'], torch);
    expect((await succeed(home, [bin, 'report', 'timings.json'])).stdout).toContain('first');
    const measurement = JSON.parse(readFileSync(fixturePath('linear'), 'utf8'));
    put(home, 'misspelt.json', JSON.stringify({ ...measurement, ...BRIEF, chanel: '@mine' }));
    const files = ['--props', 'misspelt.json', '--output', 'fresh.mp4'];
    const { stderr } = await succeed(home, [bin, 'regenerate', ...small, ...pair, ...files], torch);
    expect(stderr.match(/"chanel"/g)).toHaveLength(1);
    expect(readFileSync(join(home, 'fresh.post.txt'), 'utf8')).toMatch(/^second: до и после[^]*third/);
    expect(JSON.parse(readFileSync(join(home, 'fresh.props.json'), 'utf8')).versus).toEqual(
      JSON.parse(readFileSync(join(home, 'timings.versus.json'), 'utf8')),
    );
    expect(readFileSync(join(home, 'timings.json'), 'utf8')).toContain('second');
  });

  test.skipIf(noPython)('regenerate films a sweep', async () => {
    put(home, 'brief.json', JSON.stringify(BRIEF));
    const flags = '--size 8 16 32 --timings sweep.json --output sweep.mp4 --props brief.json'.split(' ');
    await succeed(home, [bin, 'regenerate', ...QUICK, ...flags], {
      ...NO_BROWSER,
      PYTHONPATH: TORCH_STAND_IN,
    });
    const { series } = JSON.parse(readFileSync(join(home, 'sweep.props.json'), 'utf8'));
    expect(series.map((it) => it.workload.size)).toEqual([8, 16, 32]);
    expect(readFileSync(join(home, 'sweep.post.txt'), 'utf8')).toMatch(/ 8: .*\n.* 16: .*\n.* 32: /);
  });

  test("the package's own folder is untouched", expectUntouched);
});
