// Sees to a browser for Remotion's own commands and, with --for-tests, to the programs that the probes' tests use.
import { spawnSync } from 'node:child_process';
import { ensureBrowser, openBrowser } from '@remotion/renderer';
import { getErrorMessage } from '../src/common/errors';
import { findBrowser, HOW_TO_GET_A_BROWSER } from '../src/remotion-cli/browser';

/** Debian's package for each program. Elsewhere, a test whose program is missing is skipped. */
const TEST_PROGRAMS = {
  python3: 'python3',
  git: 'git',
  ssh: 'openssh-client',
  '/usr/sbin/sshd': 'openssh-server',
};

const isMissing = (program: string) => spawnSync(program, ['-V'], { stdio: 'ignore' }).error !== undefined;

function apt(...args: string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] }).status === 0;
}

/** Installs those that apt offers, where this process may. */
function installWithApt(packages: string[]): void {
  if (packages.length === 0 || process.getuid?.() !== 0 || isMissing('apt-get')) return;
  apt('update');
  for (const name of packages) {
    console.error(`Installing ${name} with apt.`);
    if (!apt('install', '--yes', '--no-install-recommends', name))
      console.error(`apt could not install ${name}.`);
  }
}

try {
  const forTests = process.argv.includes('--for-tests') ? Object.entries(TEST_PROGRAMS) : [];
  installWithApt([
    ...(findBrowser(process.cwd()) ? [] : ['chromium-headless-shell']),
    ...forTests.filter(([program]) => isMissing(program)).map(([, name]) => name),
  ]);
  const found = findBrowser(process.cwd());
  if (!found) await ensureBrowser();
  await (await openBrowser('chrome', { ...found, logLevel: 'error' })).close({ silent: true });
} catch (error) {
  console.error(`Error: No browser could be started. ${getErrorMessage(error)}\n${HOW_TO_GET_A_BROWSER}`);
  process.exitCode = 1;
}
