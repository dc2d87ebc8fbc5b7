import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { dirname, join, relative, sep } from 'node:path';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { exitOnSignals, killProcess, withCleanup } from '../system/cleanup';
import { getErrorCode } from '../system/file-errors';
import { PACKAGE_ROOT } from '../system/package-root';
import { writeFileAtomically } from '../system/write-file';
import { defaultPaths, isInCheckout, formatUserPath } from './paths';

async function checkPort(port: number): Promise<void> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    const fault =
      getErrorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${getErrorMessage(error)})`;
    throw new ExpectedError(`Port ${port} ${fault}. Give another --port, or none to take a free one.`);
  });
  await once(server.close(), 'close');
}

/** Remotion takes the nearest package.json within five folders for its root, and cannot run without one. */
function obtainProjectRoot(home: string): string {
  const folders = [0, 1, 2, 3, 4].map((levels) => join(home, '../'.repeat(levels)));
  const root = folders.find((folder) => existsSync(join(folder, 'package.json')));
  if (root) return root;
  writeFileAtomically(join(home, 'package.json'), '{ "private": true }\n');
  console.error('Wrote an empty package.json, which Remotion needs.');
  return home;
}

/**
 * Points Remotion at the user's folder, and returns the flags for that. Studio's Settings dialog writes into the
 * configuration file, so that file lies in the user's out/ and not in the package.
 */
function configureFolder(home: string, root: string): string[] {
  const out = dirname(defaultPaths.video);
  const [config, noVariables] = [
    join(out, '.studio', 'remotion.config.js'),
    join(out, '.studio', 'empty.env'),
  ];
  const outFromRoot = relative(root, out).replaceAll(sep, '/');
  const quote = (...path: string[]) => JSON.stringify(join(...path));
  const source = `import { Config } from '@remotion/cli/config';
import { configureRemotion } from ${quote(PACKAGE_ROOT, 'src', 'remotion-cli', 'configure.ts')};

configureRemotion(${quote(home)});
Config.setEntryPoint(${quote(PACKAGE_ROOT, 'src', 'installed.ts')});
Config.setPublicDir(${quote(home)});
Config.setOutputLocation(${JSON.stringify(outFromRoot)});
`;
  if (!existsSync(config) || !readFileSync(config, 'utf8').startsWith(source))
    writeFileAtomically(config, source);
  // Remotion would otherwise put the secrets of the user's .env file into the page.
  writeFileAtomically(noVariables, '');
  // Without --force-new, Remotion would open the Studio of another folder under the same package.json.
  return [`--config=${config}`, `--env-file=${noVariables}`, '--force-new'];
}

export async function run({ port, open }: { port?: number; open: boolean }): Promise<void> {
  if (port) await checkPort(port);
  exitOnSignals();
  const home = isInCheckout ? PACKAGE_ROOT : dirname(defaultPaths.savedProps);
  const root = obtainProjectRoot(home);
  const flags = [
    ...(isInCheckout ? [] : configureFolder(home, root)),
    ...(port ? [`--port=${port}`] : []),
    ...(open ? [] : ['--no-open']),
  ];
  const cli = join(
    createRequire(import.meta.url).resolve('@remotion/cli/package.json'),
    '..',
    'remotion-cli.js',
  );
  console.error(`Studio saves the form in ${formatUserPath(defaultPaths.savedProps)}.`);
  const studio = spawn(process.execPath, ['--', cli, 'studio', ...flags], { cwd: root, stdio: 'inherit' });
  const [status] = (await withCleanup(
    () => killProcess(studio, false),
    () => once(studio, 'exit'),
  )) as [number | null];
  process.exitCode = status ?? 1;
}
