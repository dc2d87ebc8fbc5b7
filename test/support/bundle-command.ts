// The global set-up of the tests that start the command. Through tsx, loading its 400 modules takes longer
// than most commands run, so they are bundled once for each run of the tests.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';

/** These have hundreds of files. The other packages load as they are installed. */
const BUNDLED_PACKAGES = ['zod', 'culori'];

/** A module finds the files beside it from its own address, which must stay that of its source. */
const keepAddresses: Plugin = {
  name: 'keep-addresses',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path))),
      loader: 'ts',
    })),
};

export default async function bundleCommand() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  // Only inside the checkout does the bundle find the installed packages.
  mkdirSync('build', { recursive: true });
  const outdir = mkdtempSync(resolve('build', 'command-'));
  await build({
    entryPoints: ['src/cli/main.ts'],
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    external: Object.keys(dependencies).filter((name) => !BUNDLED_PACKAGES.includes(name)),
    plugins: [keepAddresses],
  });
  process.env.BUNDLED_COMMAND = join(outdir, 'main.js');
  return () => rmSync(outdir, { recursive: true, force: true });
}
