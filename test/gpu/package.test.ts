import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, succeeded } from '../probe/harness';

const PROJECT = 'src/probe/python';
/** Builds with the setuptools that PyTorch brought, so that no network is needed. */
const pip = (folder: Folder, command: string, ...args: string[]) =>
  succeeded(folder.python('-m', 'pip', command, '--no-build-isolation', '--no-index', ...args));

async function wheel(folder: Folder) {
  await pip(folder, 'wheel', '--wheel-dir', 'dist', `./${PROJECT}`);
  return join('dist', readdirSync(join(folder.path, 'dist'))[0]!);
}

async function gitUrl(folder: Folder) {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', 'src'], [...author, 'commit', '-m', 'A copy']])
    await succeeded(folder.run('git', args));
  return `git+${pathToFileURL(folder.path)}#subdirectory=${PROJECT}`;
}

test.each([
  ['a wheel', wheel],
  ['a git URL', gitUrl],
])('the probe that pip installs from %s measures, as a command and as a function', async (_, source) => {
  const folder = new Folder();
  cpSync(join(PACKAGE_ROOT, PROJECT), join(folder.path, PROJECT), { recursive: true });
  await pip(folder, 'install', '--target', 'site', await source(folder));
  folder.env.PYTHONPATH = [join(folder.path, 'site'), process.env.PYTHONPATH].filter(Boolean).join(':');
  await succeeded(folder.run('site/bin/gpu-timing-probe', ['--size', '4096', '--output', 'command.json']));
  const script = 'import torch; from gpu_timing_probe import measure; x = torch.rand(4096, 4096).cuda()';
  await succeeded(folder.python('-c', `${script}; measure(lambda: x @ x)`));
  for (const file of ['command.json', 'timings.json'])
    expect(folder.analyze(file).run.timeline!.work).toMatchObject([{ name: 'matmul' }]);
});
