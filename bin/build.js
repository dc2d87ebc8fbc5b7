// Bundles the commands from src/ into dist/ with esbuild. It is plain JavaScript, because it runs before any build.
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { BUILDS, locateBuild, ROOT } from './sources.js';

const ENTRY_POINTS = { main: 'src/cli/main.ts', driver: 'src/probe/driver/main.ts' };

/** These hold native code or find their own files as they run, so they load from where they are installed. */
const EXTERNAL = [
  '@mathjax/*',
  '@napi-rs/*',
  '@remotion/*',
  '@resvg/*',
  'koffi',
  'mathjax',
  'remotion',
  'sharp',
];

/** Bundled CommonJS packages call `require` for Node's own modules. */
const REQUIRE_BANNER = `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);`;

const DAY_MS = 24 * 60 * 60 * 1000;

/** @type {(text: string) => { version: string, dependencies: Record<string, string> }} */
const parseManifest = JSON.parse;

/** @param {string} folder */
const readManifest = (folder) => parseManifest(readFileSync(join(folder, 'package.json'), 'utf8'));

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`Error: ${message}`);
  process.exit(1);
}

/**
 * Finds the node_modules folder that holds a package.
 * @param {string} name
 */
function findNodeModules(name) {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  return (
    folders.find((it) => existsSync(join(it, name))) ?? fail(`${name} is not installed. Run \`npm install\`.`)
  );
}

/** After a `git pull`, an outdated package would be bundled, and would stay in the build after `npm install`. */
function checkInstalledVersions() {
  for (const [name, wanted] of Object.entries(readManifest(ROOT).dependencies)) {
    const { version } = readManifest(join(findNodeModules(name), name));
    if (version !== wanted)
      fail(`${name} ${wanted} is needed, and ${version} is installed. Run \`npm install\`.`);
  }
}

/** @param {Record<string, string>} define */
async function bundleSources(define = {}) {
  checkInstalledVersions();
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist',
    write: false,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // The `main` of jsonc-parser hides its imports from a bundler.
    mainFields: ['module', 'main'],
    // The bundle names each module's path. If node_modules is a link, its real path must not get into a tarball.
    preserveSymlinks: lstatSync(findNodeModules('remotion')).isSymbolicLink(),
    external: EXTERNAL,
    define: { 'process.env.NODE_ENV': '"production"', ...define },
    banner: { js: REQUIRE_BANNER },
    logLevel: 'silent',
  }).catch((/** @type {unknown} */ error) => fail(error instanceof Error ? error.message : String(error)));
  return outputFiles;
}

/**
 * @param {string} folder
 * @param {import('esbuild').OutputFile[]} files
 */
function writeFiles(folder, files) {
  for (const { path, contents } of files) writeFileSync(join(folder, basename(path)), contents);
}

/** A running command loads its code lazily, so of the builds that are over a day old, the newest one stays. */
function removeOldBuilds() {
  const old = readdirSync(BUILDS)
    .map((name) => join(BUILDS, name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity }))
    .filter(({ time }) => time < Date.now() - DAY_MS)
    .sort((a, b) => a.time - b.time);
  for (const { path } of old.slice(0, -1)) rmSync(path, { recursive: true, force: true });
}

/**
 * The rename shows other commands the whole build or none of it. If two commands build at once, the first wins.
 * @param {string} folder
 * @param {import('esbuild').OutputFile[]} files
 */
function saveBuild(folder, files) {
  const draft = join(BUILDS, `draft-${randomUUID()}`);
  mkdirSync(draft, { recursive: true });
  try {
    writeFiles(draft, files);
    renameSync(draft, folder);
    removeOldBuilds();
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Builds for this process alone, where dist/ cannot be written. The code still acts as if it lay in dist/. */
async function buildInTemporaryFolder() {
  const files = await bundleSources({
    'import.meta.url': JSON.stringify(pathToFileURL(join(BUILDS, 'temporary', 'main.js'))),
  });
  const folder = mkdtempSync(join(tmpdir(), 'gpu-timing-build-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  symlinkSync(findNodeModules('remotion'), join(folder, 'node_modules'), 'junction');
  return folder;
}

/**
 * Builds the current sources, and returns the folder that holds the result.
 * @returns {Promise<string>}
 */
export async function buildCommands() {
  const folder = locateBuild();
  const files = await bundleSources();
  // If a source was saved in the meantime, the hash in the folder's name no longer describes this bundle.
  if (locateBuild() !== folder) return buildCommands();
  try {
    saveBuild(folder, files);
  } catch {
    // Either another command was first, or the package's folder cannot be written.
  }
  return existsSync(folder) ? folder : buildInTemporaryFolder();
}
