// The first step of `npm start` and `npm test`. Plain JavaScript: it runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const COMMAND_MISSING = 127;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`Error: ${message}`);
  process.exit(1);
}

function nodeIsRecent() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  return (major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22;
}

/** @param {string} lockfile */
function packagesIn(lockfile) {
  /** @type {(text: string) => { packages: Record<string, { version?: string, optional?: boolean }> }} */
  const parse = JSON.parse;
  return existsSync(lockfile) ? parse(readFileSync(lockfile, 'utf8')).packages : {};
}

function packagesAreInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function installPackages() {
  // Under pnpm or Yarn this names their script. Only npm installs exactly what its lockfile holds.
  const script = process.env.npm_execpath;
  const { status, error } = script?.endsWith('npm-cli.js')
    ? spawnSync(process.execPath, [script, 'ci', '--include=dev'], { stdio: 'inherit' })
    : spawnSync('npm ci --include=dev', { stdio: 'inherit', shell: true });
  if (error ?? status === COMMAND_MISSING)
    fail('The packages are locked for npm, which is not on the PATH. It comes with Node.');
  if (status !== 0) fail('`npm ci` could not install the packages. Its own message is above.');
}

if (!nodeIsRecent()) fail(`Node 20.19+ or 22.12+ is needed, and this is ${process.versions.node}.`);
if (!packagesAreInstalled()) installPackages();

const programs = ['--import', 'tsx', 'scripts/install-programs.ts', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, programs, { stdio: 'inherit' }).status ?? 1);
