// How the tests start Studio and use its page.
import type { SpawnOptions } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, vi } from 'vitest';
import { freePort } from '../support/ports';
import { start } from './support';

export const PATIENCE = { timeout: 45_000, interval: 200 };

/** Not on Studio's usual port, which the renders of other tests would take once it has stopped. */
export async function startStudio(script: string, options: SpawnOptions, givenPort?: number) {
  const port = givenPort ?? (await freePort());
  const studio = start(process.execPath, [script, 'studio', '--no-open', `--port=${port}`], options);
  const isBuilt = () => expect(studio.output.stdout + studio.output.stderr).toContain('Built in');
  await vi.waitFor(isBuilt, { ...PATIENCE, timeout: 120_000 });
  async function stop() {
    studio.child.kill();
    await studio.done;
  }
  return { ...studio, port, address: `http://localhost:${port}`, stop };
}

export const noSocketTable = !existsSync('/proc/net/tcp');

/** The addresses that listen on a port, from Linux's table of sockets, in which state 0A is listening. */
export function listListeners(port: number): string[] {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync).map((it) => readFileSync(it, 'utf8'));
  const listening = new RegExp(`(\\w+):0*${port.toString(16)} \\S+ 0A`, 'gi');
  return [...tables.join().matchAll(listening)].map(([, host]) => (host === '0100007F' ? '127.0.0.1' : host));
}

export function useStudioPage(browser: { page: Page }) {
  const field = (path: string) => browser.page.locator(`#panel [name="${path}"]`);
  const expectIn = (selector: string) =>
    expect.poll(async () => (await browser.page.locator(selector).allTextContents()).join(), PATIENCE);
  return {
    field,
    /** The field keeps the focus. */
    type: (path: string, text: string) => field(path).fill(text),
    press: (name: string, row?: string) =>
      browser.page
        .locator(row ? `[data-row="${row}"]` : '#panel')
        .getByRole('button', { name })
        .or(browser.page.locator(`[data-row="${row}"] > [title="${name}"]`))
        .click(),
    async openGroups(...paths: string[]) {
      for (const path of paths) await browser.page.click(`[data-group="${path}"] > summary`);
    },
    expectVideo: () => expectIn('[data-part=video]'),
    expectBanner: () => expectIn('[data-part=banner]'),
    expectPage: () => expect.poll(() => browser.page.innerText('body'), PATIENCE),
    async openRenderDialog(way = 'Server-side render') {
      await browser.page.getByLabel('Select render type').click();
      await browser.page.getByText(way, { exact: true }).last().click();
    },
    pressRender: () => browser.page.getByRole('button', { name: /Render video/ }).click(),
  };
}
