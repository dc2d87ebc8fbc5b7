// What Studio must do with files and renders. A clone and an installed package differ there, so both are tested.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeFileAtomically } from '../../src/system/write-file';
import { fixture } from '../support/cases';
import { put } from '../support/folders';
import { listListeners, noSocketTable, PATIENCE, startStudio, useStudioPage } from './studio-page';
import { eachFrame, meanError, node, openPage, probeIfThere } from './support';

export interface Layout {
  /** Where the user types commands. */
  home: string;
  publicFolder: string;
  /** Our own command, and the script that starts Studio. */
  command: string;
  studioScript: string;
  env?: NodeJS.ProcessEnv;
}

export const SAVED = 'gpu-timing-studio.json';

export function testStudio({ home, publicFolder, command, studioScript, env }: Layout) {
  const browser = openPage();
  const ui = useStudioPage(browser);
  const { field, type, expectVideo, expectBanner, expectPage } = ui;
  const running = {} as { studio: Awaited<ReturnType<typeof startStudio>> };
  const file = join(publicFolder, SAVED);
  const readSaved = () => JSON.parse(readFileSync(file, 'utf8'));
  const expectSaved = () => expect.poll(readSaved, PATIENCE);
  const run = (...args: string[]) => node([command, ...args], { cwd: home, env });
  const putRecording = (name: string, from: string) =>
    writeFileAtomically(join(publicFolder, name), JSON.stringify(fixture(from)));
  let edits = 0;

  /** Replaces the saved file as an editor would, and waits until the form shows it. */
  async function startFrom(props: object) {
    await expectBanner().toContain('Every edit is saved');
    await browser.page.evaluate(() => (document.activeElement as HTMLElement).blur());
    const channel = `@edit${++edits}`;
    writeFileAtomically(file, JSON.stringify({ locale: 'en', channel, ...props }));
    await expect.poll(() => field('channel').inputValue(), PATIENCE).toBe(channel);
  }

  async function open(port?: number) {
    running.studio = await startStudio(studioScript, { cwd: home, env }, port);
    await browser.page.goto(running.studio.address);
  }

  beforeAll(async () => {
    putRecording('runs/before.json', 'linear');
    putRecording('runs/after.json', 'tiny');
    await open();
  });
  afterAll(() => running.studio.stop());

  test.skipIf(noSocketTable)('listens on this machine only', () => {
    expect(listListeners(running.studio.port)).toEqual(['127.0.0.1']);
  });

  test('shows the video and its acts beside the form, and saves nothing until there is an edit', async () => {
    await expectVideo().toContain('Как замерить время на GPU');
    await expectPage().toMatch(/1\. The call[^]*2\. The wrong[^]*3\. The right[^]*4\. The checklist/);
    const parts = ['#__remotion-studio-container', '[data-part=notices]', '#panel'];
    const [editor, notices, panel] = await Promise.all(
      parts.map((it) => browser.page.locator(it).boundingBox()),
    );
    expect(notices!.y).toBeGreaterThanOrEqual(editor!.y + editor!.height);
    expect(panel!.x).toBeGreaterThanOrEqual(editor!.x + editor!.width);
    expect(existsSync(file)).toBe(false);
    // Remotion's own form would save into the source.
    expect(await browser.page.getByRole('button', { name: 'JSON', exact: true }).count()).toBe(0);
  });

  test('a busy port gets a plain message', async () => {
    const { port } = running.studio;
    expect(await run('studio', '--no-open', `--port=${port}`)).toMatchObject({
      status: 1,
      stderr: `Error: Port ${port} is in use. Give another --port, or none to take a free one.\n`,
    });
  });

  describe('files', () => {
    test('a path is found while its field has the focus, and its changes are followed', async () => {
      await startFrom({});
      await type('timings', 'runs/new.json');
      await expectPage().toMatch(/runs\/new\.json: there is no such file/);
      for (const name of ['resnet50-b256', 'side-stream']) {
        putRecording('runs/new.json', name);
        await expectVideo().toContain(fixture(name).workload.name);
      }
      await type('versus', './runs/after.json');
      await expectVideo().toMatch(/before and after/i);
      await type('versus', '../after.json');
      await expectPage().toMatch(/must be a path inside/);
    });

    test('a copy of examples/card.json finds its files, here and in render', async () => {
      await expectBanner().toContain('Every edit is saved');
      cpSync('examples/card.json', file);
      await expectPage().toMatch(/3\. Amdahl's law[^]*no cuda_graph\.json here, so this is the bundled/);
      const { status, stderr } = await run('render', '--acts', 'why', '--output', 'out/card.mp4');
      expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('Acts: why,card\n') });
    });

    test("a picture that is dropped on Assets is the user's own file at once", async () => {
      await startFrom({});
      await browser.page.getByText('Assets', { exact: true }).click();
      const dataTransfer = await browser.page.evaluateHandle(
        (svg) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([svg], 'dropped.svg', { type: 'image/svg+xml' }));
          return transfer;
        },
        readFileSync('public/example-logo.svg', 'utf8'),
      );
      const folder = browser.page.getByText('runs', { exact: true });
      await folder.dispatchEvent('dragenter', { dataTransfer });
      await folder.dispatchEvent('dragover', { dataTransfer });
      await folder.dispatchEvent('drop', { dataTransfer });
      await expect.poll(() => readdirSync(join(publicFolder, 'runs')), PATIENCE).toContain('dropped.svg');
      await browser.page.getByText('Compositions', { exact: true }).click();
      await type('logo', 'runs/dropped.svg');
      await browser.page.locator('[data-part=video] image').first().waitFor();
    });
  });

  test("a released Studio's file still applies", async () => {
    await expectBanner().toContain('Every edit is saved');
    for (const name of ['tuned.json', 'tuned.versus.json', SAVED])
      cpSync(`test/fixtures/released/41d3d3b/${name}`, join(publicFolder, name));
    await expectVideo().toMatch(/My MLP[^]*@my_channel/);
    await expectPage().toMatch(/3\. My card/);
  });

  describe('the Render button', () => {
    const video = join(home, 'out', 'gpu-timing.mp4');

    test('refuses a client-side render', async () => {
      await startFrom({
        acts: [{ title: 'Brief', seconds: 1 }],
        colors: { background: 'white' },
        silentAudio: true,
      });
      await expectPage().toMatch(/1\. Brief/);
      await ui.openRenderDialog('Client-side render');
      await ui.pressRender();
      await expectPage().toMatch('A client-side render would have the wrong colour range');
      expect(existsSync(video)).toBe(false);
    });

    test("gives render's picture, serves it locally, and keeps the video that it replaces", async () => {
      expect(await run('render', '--output', 'out/own.mp4')).toMatchObject({ status: 0 });
      mkdirSync(join(home, 'out'), { recursive: true });
      put(home, 'out/gpu-timing.mp4', 'my own cut');
      const listeners: string[][] = [];
      await browser.page.getByLabel('Go to beginning').click();
      await browser.page.getByLabel('Go forward 1 frame').click();
      await browser.page.getByLabel('Out point').click();
      await ui.openRenderDialog();
      // At this level Remotion names the address that its browser opens.
      await browser.page.route('**/api/render', (route) =>
        route.continue({ postData: { ...route.request().postDataJSON(), logLevel: 'verbose' } }),
      );
      const earlier = running.studio.output.stdout.length;
      running.studio.child.stdout!.on('data', () => {
        const ports = running.studio.output.stdout.slice(earlier).matchAll(/localhost:(\d+)/g);
        if (!noSocketTable)
          for (const port of new Set([...ports].map((it) => it[1])))
            listeners.push(listListeners(Number(port)));
      });
      await ui.pressRender();
      await expect
        .poll(() => probeIfThere(video), { ...PATIENCE, timeout: 90_000 })
        .toMatchObject([{ codec_name: 'h264', width: 1080, nb_read_frames: '2' }, { codec_type: 'audio' }]);
      const errors: number[] = [];
      await eachFrame(video, (rgb) => errors.push(meanError(rgb, join(home, 'out', 'own.cover.png'))));
      expect(Math.max(...errors)).toBeLessThan(3);
      if (!noSocketTable) expect([...new Set(listeners.flat())]).toEqual(['127.0.0.1']);
      const history = join(home, 'out', 'history');
      expect(readdirSync(history).map((name) => readFileSync(join(history, name), 'utf8'))).toContain(
        'my own cut',
      );
    });
  });

  return {
    browser,
    running,
    ...ui,
    home,
    publicFolder,
    file,
    open,
    readSaved,
    expectSaved,
    putRecording,
    startFrom,
    run,
  };
}
