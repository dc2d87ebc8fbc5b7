import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../common/errors';
import { cardsIn, type Props } from '../films/props';
import { isEmbedded } from '../parts/picture';
import { BROWSER_VARIABLE, findBrowser } from '../render/browser';
import { withScratchFolder } from '../render/scratch';
import { addedFiles, defaultPropsReader, makeProject, writeDefaultProps } from '../render/studio-project';
import { exitOnSignals, withCleanup } from '../system/cleanup';
import { writing } from '../system/file-errors';
import { PACKAGE_ROOT } from '../system/package-root';
import { writeFileAtomically } from '../system/write-file';
import { withActs } from '../video/act-rows';
import { copyName, OWN_FILES_VARIABLE } from '../video/public-files';
import { defaultPaths, inCheckout, shownPath } from './paths';
import { bundledNote, findFile, studioProps } from './render-files';

const SYNC_MS = 200;

/** Changes whenever the file does. It is empty where there is no file. */
function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? [path, stats.ctimeMs, stats.size].join() : '';
}

/** Keeps the temporary project in step with the user's folder: the props both ways, and the files that they name. */
function mirror(project: string) {
  const file = defaultPaths.savedProps;
  const copied = new Map<string, string>();
  const readDefaultProps = defaultPropsReader(project);
  let [props, fileStamp] = [{}, 'unread'];

  function save(): void {
    const now = withActs(readDefaultProps() ?? props);
    // A change that the user has made to the file is never overwritten.
    if (isDeepStrictEqual(now, props) || stampOf(file) !== fileStamp) return;
    writeFileAtomically(file, `${JSON.stringify(now, null, 2)}\n`);
    [props, fileStamp] = [now, stampOf(file)];
  }

  function copy(name: string): void {
    const { path, isBundled } = findFile(name);
    const [stamp, served] = [stampOf(path), join(project, 'public', copyName(name))];
    if (stamp === (copied.get(name) ?? '')) return;
    copied.set(name, stamp);
    if (isBundled && name.endsWith('.json')) console.error(bundledNote(name));
    if (stamp) writeFileAtomically(served, readFileSync(path));
    else rmSync(served, { force: true });
  }

  async function sync(): Promise<void> {
    const stamp = stampOf(file);
    if (stamp !== fileStamp) {
      [props, fileStamp] = [await studioProps(), stamp];
      writeDefaultProps(project, props);
    }
    save();
    const { timings, versus, series = [], logo } = props as Props;
    const names = [timings, versus, ...series, logo, ...cardsIn(props as Props).map((card) => card.image)];
    for (const name of names) if (typeof name === 'string' && !isEmbedded(name)) copy(name);
  }
  return { sync, save };
}

async function keepSyncing(sync: () => Promise<void>): Promise<void> {
  for (let reported = ''; ;) {
    await sleep(SYNC_MS);
    const fault = await sync().then(() => '', messageOf);
    if (fault && fault !== reported) console.error(`Error: ${fault}`);
    reported = fault;
  }
}

/** The temporary project is about to be removed, and what the user has put there must not go with it. */
function keepAddedFiles(project: string, out: string): void {
  const names = addedFiles(project);
  if (names.length === 0) return;
  const kept = mkdtempSync(join(out, 'from-studio-'));
  for (const name of names) cpSync(join(project, name), join(kept, name));
  console.error(`The files that you added in Studio are now in ${shownPath(kept)}.`);
}

/** Runs `remotion studio` in this process, so that the two end together. */
async function runRemotion(project: string, flags: string[]): Promise<void> {
  const script = join(
    createRequire(import.meta.url).resolve('@remotion/cli/package.json'),
    '..',
    'remotion-cli.js',
  );
  process.argv = [process.execPath, script, 'studio', ...flags];
  process.chdir(project);
  await (await import('@remotion/cli')).cli();
  process.exit();
}

export async function run({ port, open }: { port?: number; open: boolean }): Promise<void> {
  const flags = [...(port ? [`--port=${port}`] : []), ...(open ? [] : ['--no-open'])];
  exitOnSignals();
  if (inCheckout) return runRemotion(PACKAGE_ROOT, flags);

  const [home, out] = [process.cwd(), dirname(defaultPaths.video)];
  process.env[BROWSER_VARIABLE] = findBrowser(home)?.browserExecutable ?? '';
  process.env[OWN_FILES_VARIABLE] = '1';
  await withScratchFolder(async (scratch) => {
    const project = join(scratch, 'gpu-timing-explainer');
    writing(shownPath(out), () => mkdirSync(out, { recursive: true }));
    writing(project, () => makeProject(project, out));
    const { sync, save } = mirror(project);
    await sync();
    void keepSyncing(sync);
    console.error(`Studio saves the form in ${shownPath(defaultPaths.savedProps)}.`);
    function finish() {
      // Windows cannot remove the working folder.
      process.chdir(home);
      keepAddedFiles(project, out);
      save();
    }
    await withCleanup(finish, () => runRemotion(project, flags));
  });
}
