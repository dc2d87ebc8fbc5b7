// Starts the browser, notices its death, and sees that it ends with us.
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CancelSignal, HeadlessBrowser } from '@remotion/renderer';
import { ensureBrowser, makeCancelSignal, openBrowser } from '@remotion/renderer';
import { ExpectedError, messageOf } from '../common/errors';
import { type Browser, findBrowser, HOW_TO_GET_A_BROWSER } from './browser';
import { ignoreOpenMpLimits } from './settings';
import { endWithUs } from './watchdog';

/** The options that every call to Remotion's renderer takes. */
export interface Session extends Partial<Browser> {
  puppeteerInstance: HeadlessBrowser;
  logLevel: 'error';
  cancelSignal?: CancelSignal;
}

const BROWSER_DIED =
  'The browser was killed or crashed during the render. If memory ran out, try --concurrency 1.';

const firstLine = (error: unknown) => messageOf(error).split('\n', 1).join('');
const tabCount = (browser: HeadlessBrowser) => browser.targets().filter((it) => it.type() === 'page').length;

/** Finds a browser, or has Remotion download its own, which it then finds by itself. */
export async function obtainBrowser(root: string): Promise<Partial<Browser>> {
  const found = findBrowser(root);
  if (found) return found;
  try {
    await ensureBrowser();
  } catch (error) {
    throw new ExpectedError(
      `No browser was found, and the download failed (${firstLine(error)}). ${HOW_TO_GET_A_BROWSER}`,
    );
  }
  return {};
}

/** Remotion does not expose the browser's process, so it is picked out of all that Node starts. */
function watchOverBrowser(message: unknown): void {
  const child = (message as { process: ChildProcess }).process;
  child.once('spawn', () => {
    if (child.spawnargs.some((argument) => argument.startsWith('--user-data-dir'))) endWithUs(child);
  });
}

async function launch(browser: Partial<Browser>): Promise<HeadlessBrowser> {
  ignoreOpenMpLimits();
  subscribe('child_process', watchOverBrowser);
  try {
    return await openBrowser('chrome', { ...browser, logLevel: 'error' });
  } catch (error) {
    const name = browser.browserExecutable ?? 'that Remotion downloaded';
    const missingLibrary = /error while loading shared libraries.*/.exec(messageOf(error))?.[0];
    throw new ExpectedError(
      `The browser ${name} did not start: ${missingLibrary ?? firstLine(error)} ${HOW_TO_GET_A_BROWSER}`,
    );
  } finally {
    unsubscribe('child_process', watchOverBrowser);
  }
}

async function close(instance: HeadlessBrowser, isClosingTabs: () => boolean): Promise<void> {
  // Remotion closes its tabs without waiting, and prints a stack if the browser goes first.
  for (let tries = 0; tries < 100 && isClosingTabs(); tries++) await sleep(20);
  // Remotion closes the browser only while the process that it started lives, but a launcher script exits early.
  instance.connection.send('Browser.close').catch(() => undefined);
  await instance.close({ silent: true }).catch(() => undefined);
}

/** Runs `work` with an open browser. If the browser dies, this fails at once and not at Remotion's time-out. */
export async function withBrowser<T>(
  browser: Partial<Browser>,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const instance = await launch(browser);
  // Some browsers open a blank tab of their own, which stays to the end.
  const ownTabs = tabCount(instance);
  // Unless the render is cancelled, Remotion starts a new browser when this one dies.
  const { cancel, cancelSignal } = makeCancelSignal();
  let [alive, isWorking] = [true, true];
  const printError = console.error;
  const death = new Promise<never>((_, reject) => {
    instance.connection.transport.websocket.addEventListener('close', () => {
      alive = false;
      if (!isWorking) return;
      // Remotion would print a stack for each call that the dead browser left unanswered.
      console.error = () => undefined;
      reject(new ExpectedError(BROWSER_DIED));
      cancel();
    });
  });
  death.catch(() => undefined);
  const session: Session = { ...browser, puppeteerInstance: instance, logLevel: 'error', cancelSignal };
  try {
    return await Promise.race([death, work(session)]);
  } finally {
    isWorking = false;
    cancel();
    await close(instance, () => alive && tabCount(instance) > ownTabs);
    console.error = printError;
  }
}
