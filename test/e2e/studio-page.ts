// What the tests of Studio in a checkout and in an installed package share.
import type { SpawnOptions } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, vi } from 'vitest';
import { freePort } from '../support/ports';
import { start } from './support';

export const PATIENCE = { timeout: 90_000, interval: 250 };

/** Not on Studio's usual port, which the renders of other tests would take once it has stopped. */
export async function startStudio(script: string, options: SpawnOptions) {
  const port = await freePort();
  const studio = start(process.execPath, [script, 'studio', '--no-open', `--port=${port}`], options);
  const address = `http://localhost:${port}`;
  await vi.waitFor(() => expect(studio.output.stdout + studio.output.stderr).toContain('Built in'), PATIENCE);
  async function stop() {
    studio.child.kill();
    await studio.done;
  }
  return { ...studio, port, address, stop };
}

export const noSocketTable = !existsSync('/proc/net/tcp');

/** Asks Linux's table of sockets, where 0100007F is 127.0.0.1 and state 0A is listening. */
export function expectOnlyLocal({ port, output }: Awaited<ReturnType<typeof startStudio>>) {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync).map((it) => readFileSync(it, 'utf8'));
  const listening = new RegExp(`(\\w+):0*${port.toString(16)} \\S+ 0A`, 'gi');
  expect([...tables.join().matchAll(listening)].map(([, host]) => host)).toEqual(['0100007F']);
  expect(output.stdout).not.toContain('Network');
}

/** `saved` gives the text of the file that Studio saves in. */
export function formOf(browser: { page: Page }, saved: () => string) {
  const labelOf = (path: string) => browser.page.locator(`[data-json-path="${path}"]`);
  const fieldOf = (path: string) =>
    labelOf(path).locator(
      'xpath=(following::input[not(@type="checkbox" or @type="color")] | following::textarea)[1]',
    );
  /** An optional prop is switched on by unticking its "undefined". A pointer could miss, as each new preview moves the form. */
  const toggle = (path: string) =>
    browser.page.dispatchEvent(`input[type=checkbox][name="${path}"]`, 'click');
  const keyOf = (path: string) => new RegExp(`\\b${path.split('.').at(-1)}"?:`);

  async function switchAll(paths: string[], isOn: boolean) {
    for (const path of paths) await toggle(path);
    await expect.poll(() => paths.filter((path) => keyOf(path).test(saved()) !== isOn), PATIENCE).toEqual([]);
  }
  return {
    fieldOf,
    toggle,
    openForm: () => browser.page.getByText('Composition', { exact: true }).last().click(),
    async type(path: string, text: string) {
      await fieldOf(path).fill(text);
      await fieldOf(path).press('Tab');
    },
    switchOn: (...paths: string[]) => switchAll(paths, true),
    switchOff: (...paths: string[]) => switchAll(paths, false),
    /** Presses the + at the end of a list. */
    addTo: (list: string) =>
      labelOf(list).locator('xpath=following::*[text()="]"][1]/..//*[local-name()="svg"]').click(),
    expectInVideo: (text: string) =>
      expect
        .poll(
          async () => (await browser.page.locator('[data-part=video]').allTextContents()).join(),
          PATIENCE,
        )
        .toContain(text),
    expectOnPage: (text: string | RegExp) =>
      expect.poll(() => browser.page.innerText('body'), PATIENCE).toMatch(text),
  };
}
