// Builds the commands from src/. Plain JavaScript, because it runs before anything is built.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BUILDS, ROOT } from './sources.js';

const ENTRY_POINTS = { main: 'src/cli/main.ts', driver: 'src/probe/driver/main.ts' };

/** These hold native code or find their own files as they run, so they load from where they are installed. */
const EXTERNAL = ['@mathjax/*', '@napi-rs/*', '@remotion/*', '@resvg/*', 'koffi', 'mathjax', 'remotion', 'sharp'];

/** Bundled CommonJS packages call `require` for Node's own modules. */
const REQUIRE = `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);`;

/** @param {string} folder */
export async function buildCommands(folder) {
  mkdirSync(BUILDS, { recursive: true });
  const draft = mkdtempSync(join(BUILDS, '.draft-'));
  try {
    await build({
      absWorkingDir: ROOT,
      entryPoints: ENTRY_POINTS,
      outdir: join(draft, 'built'),
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20.19',
      // The `main` of jsonc-parser hides its imports from a bundler.
      mainFields: ['module', 'main'],
      external: EXTERNAL,
      define: { 'process.env.NODE_ENV': '"production"' },
      banner: { js: REQUIRE },
    });
    renameSync(join(draft, 'built'), folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
