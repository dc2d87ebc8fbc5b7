import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { noPython, QUICK, TORCH_STAND_IN } from '../probe/stand-ins';
import { fixturePath } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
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
  for (const name of [...files, 'package.json', 'package-lock.json', '.gitignore'])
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

describe.each([
  ['a tarball', tarball],
  ['a git URL', gitUrl],
])('installed from %s', (_, source) => {
  const home = newFolder();
  const own = join(home, 'node_modules', 'gpu-timing-explainer');
  const npx = ['npx', '--no', '--', 'gpu-timing-explainer'];
  const torch = { PYTHONPATH: TORCH_STAND_IN, STAND_IN_TORCH: '{}' };
  const small = [...QUICK, '--size', '8'];
  let installed: string[];

  beforeAll(async () => {
    put(home, 'package.json', '{}');
    await succeed(home, ['npm', 'install', '--prefer-offline', '--no-audit', await source()]);
    installed = stateOf(own);
  });

  test.each(['measure', 'render', 'regenerate', 'report'])('%s has help', async (command) => {
    expect((await succeed(home, [...npx, command, '--help'])).stdout).toMatch(
      new RegExp(`Usage: .*${command}[^]*Example`),
    );
  });

  test('regenerate renders nothing when measuring fails', async () => {
    const { status, stderr } = await run(home, [...npx, 'regenerate', '--python', 'no-such-python']);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('no-such-python') });
    expect(existsSync(join(home, 'out', 'gpu-timing.mp4'))).toBe(false);
  });

  test('render gives the bundled measurement, and says so', async () => {
    expect((await succeed(home, [...npx, 'render'])).stderr).toContain('the bundled measurement');
    expect((await probe(join(home, 'out', 'gpu-timing.mp4')))[0].nb_read_frames).toBe('300');
  });

  test.skipIf(noPython)("measure and regenerate write to the user's folder", async () => {
    await succeed(home, [...npx, 'measure', ...small, '--name', 'first'], torch);
    expect((await succeed(home, [...npx, 'report', 'timings.json'])).stdout).toContain('first');
    await succeed(home, [...npx, 'regenerate', ...small, '--name', 'second', '--output', 'fresh.mp4'], torch);
    expect(readFileSync(join(home, 'fresh.post.txt'), 'utf8')).toContain('second');
    expect(readFileSync(join(home, 'timings.json'), 'utf8')).toContain('second');
  });

  test("render uses a timings.json in the user's folder", async () => {
    cpSync(resolve(fixturePath('tiny')), join(home, 'timings.json'));
    const { stderr } = await succeed(home, [...npx, 'render']);
    expect(stderr).toContain('Finding too-short');
    expect(stderr).not.toContain('bundled');
  });

  test('and its own folder is untouched', () => expect(stateOf(own)).toEqual(installed));
});
