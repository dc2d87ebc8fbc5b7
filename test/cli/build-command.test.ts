import { cpSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Folder, succeeded } from '../probe/harness';
import { noPython, QUICK, withCuda, withTorch } from '../probe/stand-ins';

const PROGRAM = 'src/cli/program.ts';

/** Fills the folder as a clone whose packages are installed, and which has no build yet. */
function makeClone(folder = new Folder()) {
  for (const name of ['bin', 'src', 'package.json', 'tsconfig.json'])
    cpSync(name, join(folder.path, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(folder.path, 'node_modules'), 'junction');
  return {
    folder,
    run: (...args: string[]) => folder.run(process.execPath, ['bin/gpu-timing-explainer.js', ...args]),
    edit: (name: string, from: string | RegExp, to: string) =>
      folder.write(name, folder.text(name).replace(from, to)),
    listBuilds: () => readdirSync(join(folder.path, 'dist')).map((name) => join(folder.path, 'dist', name)),
  };
}

test('commands that start at once share one build, which other users can read', async () => {
  const { run, listBuilds } = makeClone();
  await Promise.all([1, 2, 3].map(() => succeeded(run('--help'))));
  expect(listBuilds()).toHaveLength(1);
  const [build] = listBuilds();
  const { mode, mtimeMs } = statSync(build);
  expect(mode).toBe(statSync(join(build, '..')).mode);
  await succeeded(run('--help'));
  expect(listBuilds().map((path) => statSync(path).mtimeMs)).toEqual([mtimeMs]);
});

test('an edit counts at once, and the build before it stays a day for the commands that still run', async () => {
  const { folder, run, edit, listBuilds } = makeClone();
  const rebuild = async (word: string, daysAgo: number) => {
    const earlier = listBuilds();
    utimesSync(edit(PROGRAM, /\w+ a verdict/, `${word} a verdict`), 0, 0);
    expect((await run('--help')).stdout).toContain(`${word} a verdict`);
    const build = listBuilds().find((path) => !earlier.includes(path))!;
    const time = new Date(Date.now() - daysAgo * 24 * 3600_000);
    utimesSync(build, time, time);
    return build;
  };
  folder.write('dist/interrupted', '');
  utimesSync(listBuilds()[0], 0, 0);
  const [replaced, current] = [await rebuild('first', 3), await rebuild('later', 0)];
  expect(listBuilds().sort()).toEqual([replaced, current].sort());

  await succeeded(folder.run(process.execPath, ['bin/prepare.js', '--for-packing']));
  expect(listBuilds().map((path) => basename(path))).toEqual([basename(current)]);
});

test.each([
  ['a broken source', PROGRAM, /^/, 'const = ', /^Error: [^]*program\.ts:1/],
  ['an outdated package', 'package.json', /"zod": "[^"]*"/, '"zod": "99.0.0"', /^Error: zod 99.*npm install/],
])('%s stops the command with its cause', async (_, name, from, to, message) => {
  const { run, edit } = makeClone();
  edit(name, from, to);
  expect(await run('--help')).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test.skipIf(noPython).each([
  ['torch', () => withTorch()],
  ['driver', () => withCuda({}).folder],
])('where no build can be saved, the %s probe runs and no code stays behind', async (source, makeFolder) => {
  const { folder, run } = makeClone(makeFolder());
  // A file in the folder's place stops root too, which permissions would not.
  folder.write('dist', '');
  const temporary = new Folder().path;
  folder.env.TMPDIR = temporary;
  await succeeded(run('measure', '--source', source, ...QUICK, '--size', '8'));
  expect(folder.read().samples.eventMs).not.toEqual([]);
  expect(readdirSync(temporary)).toEqual([]);
});
