import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Folder, succeeded } from '../probe/harness';
import { fixturePath } from '../support/cases';
import { COMMAND } from '../support/command';

const LINEAR = resolve(fixturePath('linear'));

/** Runs a command, and lists the scripts that it loaded and the sources that were built into those. */
async function listLoadedCode(args: string[]): Promise<string[]> {
  const coverage = new Folder().path;
  await succeeded(new Folder({ NODE_V8_COVERAGE: coverage }).run(process.execPath, [COMMAND, ...args]));
  const scripts: string[] = readdirSync(coverage)
    .flatMap((name) => JSON.parse(readFileSync(join(coverage, name), 'utf8')).result)
    .map(({ url }) => url)
    .filter((url) => url.startsWith('file:'));
  // esbuild puts the path of each source in a comment above its code.
  const sources = scripts
    .filter((url) => /\/dist\/[0-9a-f]{16}\//.test(url))
    .flatMap((url) => readFileSync(new URL(url), 'utf8').match(/(?<=^\/\/ )\S+$/gm) ?? []);
  return [...scripts, ...sources];
}

const FOR_FILMS =
  /node_modules\/(@?remotion|react|culori|sharp|@resvg|mathjax)|^src\/((video|studio|frame|story|storyboard)\/|props\/(?!film-names)|words\/(ru|en\/(?!code-comments)))/;
const FOR_BUILDING = /node_modules\/(esbuild|tsx|webpack|@rspack|@remotion\/bundler)\//;

test.each([
  ['--help', 'src/cli/program.ts', [FOR_FILMS, /node_modules\/zod/]],
  ['render --help', 'src/cli/render-options.ts', [FOR_FILMS, /node_modules\/zod/]],
  ['report FILE', 'src/report/terminal.ts', [FOR_FILMS, /zod\/.*locales\/(?!en)/]],
])('%s loads only what it needs', async (line, needed, needless) => {
  const loaded = await listLoadedCode(line.split(' ').map((word) => (word === 'FILE' ? LINEAR : word)));
  expect(loaded).toContain(needed);
  for (const pattern of [...needless, FOR_BUILDING])
    expect(loaded.filter((path) => pattern.test(path))).toEqual([]);
});

test('render loads no bundler, and draws with the production builds of React', async () => {
  const loaded = await listLoadedCode(['render', '--timings', LINEAR, '--acts', 'checklist', '--fps', '12']);
  for (const name of [/react\.production/, /react-dom-server.*production/])
    expect(loaded.join('\n')).toMatch(name);
  // Remotion's renderer loads a React of its own, as a file, and draws nothing with it.
  const needless =
    /^(?!file:).*react.*development|node_modules\/(sharp|mathjax|koffi|@remotion\/(cli|studio))\//;
  expect(loaded.filter((path) => needless.test(path) || FOR_BUILDING.test(path))).toEqual([]);
});

test("--version prints the package's version", async () => {
  const { stdout } = await succeeded(new Folder().run(process.execPath, [COMMAND, '--version']));
  expect(stdout.trim()).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
});
