// The `studio` command: starts Remotion Studio as a child process, on the user's folder or on the clone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { dirname, join, relative, sep } from 'node:path';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { exitOnSignals, withCleanup } from '../system/cleanup';
import { getErrorCode } from '../system/file-errors';
import { PACKAGE_ROOT } from '../system/package-root';
import { writeFileAtomically } from '../system/write-file';
import { defaultPaths, formatUserPath, isInClone, projectFolder } from './paths';

async function checkPort(port: number): Promise<void> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    const fault =
      getErrorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${getErrorMessage(error)})`;
    throw new ExpectedError(`Port ${port} ${fault}. Give another --port, or none to take a free one.`);
  });
  await once(server.close(), 'close');
}

/** Remotion's root is the nearest of five folders upwards that has a package.json. It cannot run without one. */
function obtainRemotionRoot(): string {
  const folders = [0, 1, 2, 3, 4].map((levels) => join(projectFolder, '../'.repeat(levels)));
  const root = folders.find((folder) => existsSync(join(folder, 'package.json')));
  if (root) return root;
  writeFileAtomically(join(projectFolder, 'package.json'), '{ "private": true }\n');
  console.error('Wrote an empty package.json, which Remotion needs.');
  return projectFolder;
}

/**
 * Writes a configuration that points Remotion at the user's folder, and returns the flags that select it.
 * Studio's Settings dialog appends to that file, so it lies in the user's out/ and not in the package.
 */
function configureInstalledStudio(remotionRoot: string): string[] {
  const outFolder = dirname(defaultPaths.video);
  const configPath = join(outFolder, '.studio', 'remotion.config.js');
  const quote = JSON.stringify;
  const config = `import { Config } from '@remotion/cli/config';
import { configureRemotion } from ${quote(join(PACKAGE_ROOT, 'src/remotion-cli/configure.ts'))};

configureRemotion(${quote(projectFolder)});
Config.setEntryPoint(${quote(join(PACKAGE_ROOT, 'src/installed.ts'))});
Config.setPublicDir(${quote(projectFolder)});
Config.setOutputLocation(${quote(relative(remotionRoot, outFolder).replaceAll(sep, '/'))});
`;
  const isUpToDate = existsSync(configPath) && readFileSync(configPath, 'utf8').startsWith(config);
  if (!isUpToDate) writeFileAtomically(configPath, config);
  // Remotion would otherwise put the secrets of the user's .env file into the page.
  const emptyEnvPath = join(outFolder, '.studio', 'empty.env');
  writeFileAtomically(emptyEnvPath, '');
  // Without --force-new, Remotion would open the Studio of another folder under the same package.json.
  return [`--config=${configPath}`, `--env-file=${emptyEnvPath}`, '--force-new'];
}

export async function run({ port, open }: { port?: number; open: boolean }): Promise<void> {
  if (port) await checkPort(port);
  exitOnSignals();
  const root = obtainRemotionRoot();
  const flags = [
    ...(isInClone ? [] : configureInstalledStudio(root)),
    ...(port ? [`--port=${port}`] : []),
    ...(open ? [] : ['--no-open']),
  ];
  const cliFolder = dirname(createRequire(import.meta.url).resolve('@remotion/cli/package.json'));
  const cli = join(cliFolder, 'remotion-cli.js');
  console.error(`Studio saves the form in ${formatUserPath(defaultPaths.savedProps)}.`);
  // The `--` keeps Node from taking --env-file for its own flag.
  const studio = spawn(process.execPath, ['--', cli, 'studio', ...flags], { cwd: root, stdio: 'inherit' });
  const [status] = (await withCleanup(
    () => studio.kill(),
    () => once(studio, 'exit'),
  )) as [number | null];
  process.exitCode = status ?? 1;
}
