// What Studio must do, the same in a clone and in an installed package.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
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

const SAVED = 'gpu-timing-studio.json';

export function testStudio({ home, publicFolder, command, studioScript, env }: Layout) {
  const browser = openPage();
  const ui = useStudioPage(browser);
  const { field, type, press, openGroups, expectVideo, expectBanner, expectPage } = ui;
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

  test('saves the language, words, colours and numbers as they are typed', async () => {
    await field('locale').selectOption('en');
    await expectVideo().toContain('How to time GPU code');
    await openGroups('words', 'words.en', 'colors');
    await type('words.en.topic', 'Mine: {events}');
    await type('colors.accent', '#334');
    await field('channel').clear();
    await field('channel').pressSequentially('@typed slowly', { delay: 120 });
    await type('slowdown', '1.5');
    await expectVideo().toMatch(/Mine: [\d.]+[^]*@typed slowly/);
    await expectPage().toMatch(/"accent" \(#333344\) is hard to read/);
    await expectSaved().toMatchObject({ locale: 'en', channel: '@typed slowly', slowdown: 1.5 });
    expect(readSaved().words).toEqual({ en: { topic: 'Mine: {events}' } });
    await type('words.en.topic', '');
    await expectSaved().not.toHaveProperty('words');
    await openGroups('words', 'colors');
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

    test('a new timings ends the pair', async () => {
      await startFrom({ versus: 'runs/after.json', film: 'comparison' });
      await type('timings', 'runs/before.json');
      await expectVideo().toContain('How to time GPU code');
      await expectSaved().toMatchObject({ timings: 'runs/before.json' });
      expect(Object.keys(readSaved()).join()).not.toMatch(/versus|film/);
    });

    test('retyping the same timings ends a series, on the screen and in the file', async () => {
      await startFrom({ timings: 'runs/before.json', series: ['runs/before.json', 'runs/after.json'] });
      await expectVideo().toContain('2 variants compared');
      await type('timings', 'runs/before.jso');
      await type('timings', 'runs/before.json');
      await expectVideo().toContain('How to time GPU code');
      await expectSaved().not.toHaveProperty('series');
    });

    test('a copy of examples/card.json finds its files, here and in render', async () => {
      await expectBanner().toContain('Every edit is saved');
      cpSync('examples/card.json', file);
      await expectPage().toMatch(/3\. Amdahl's law[^]*no cuda_graph\.json here, so this is the bundled/);
      const { status, stderr } = await run('render', '--output', 'out/card.mp4');
      expect({ status, stderr }).toEqual({
        status: 0,
        stderr: expect.stringContaining('before,why,card,after'),
      });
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

    test("last week's name and change are not put on another recording", async () => {
      const codeChange = { before: 'old()', after: 'new()' };
      putRecording('weekly.json', 'tiny');
      await startFrom({ versus: 'weekly.json', codeChange });
      await type('versusName', 'Last week');
      await expectVideo().toContain('Last week');
      await expectSaved().toHaveProperty('writtenFor.versusName');

      putRecording('weekly.json', 'resnet50-b256');
      await expectBanner().toMatch(/versusName was written for other[^]*codeChange was/);
      await expectVideo().not.toContain('Last week');
      const { stderr } = await run('render', '--acts', 'change');
      expect(stderr).toMatch(/Left out.*versusName, codeChange[^]*The act "change" needs/);

      await press('Use versusName for these');
      await expectVideo().toContain('Last week');
      await expectBanner().not.toContain('versusName');
      await expectBanner().toContain('codeChange was written');
    });
  });

  describe('acts and cards', () => {
    test('an inserted card stands after its act, and the film still chooses the acts', async () => {
      await startFrom({ timings: 'runs/before.json' });
      await expectPage().toMatch(/4\. The checklist/);
      await press('Insert a card');
      await type('cards.0.title', 'My card');
      await field('cards.0.after').selectOption('call');
      await expectSaved().toMatchObject({ cards: [{ title: 'My card', after: 'call' }] });
      await expectSaved().not.toHaveProperty('acts');
      await expectPage().toMatch(/2\. My card/);
    });

    test('a finished card moves whole, and no menu can turn it into an act', async () => {
      await startFrom({ timings: 'runs/before.json' });
      await expectPage().toMatch(/4\. The checklist/);
      await press('Add a card');
      const card = { title: 'My card', text: 'Two\nlines', formula: '\\frac{a}{b}' };
      for (const [key, text] of Object.entries(card)) await type(`acts.4.${key}`, text);
      await press('Move up', 'acts.4');
      await press('Move down', 'acts.2');
      await press('Remove', 'acts.0');
      await field('acts.0').selectOption('call');
      await expectSaved().toMatchObject({ acts: ['call', card, 'events', 'checklist'] });
      await expectPage().toMatch(/2\. My card/);
      expect(await browser.page.locator('[data-row="acts.1"] select').count()).toBe(0);
    });

    test("saved acts do not get in the way of the README's commands for other measurements", async () => {
      await startFrom({ versus: 'runs/after.json' });
      await expectPage().toMatch(/1\. The call before/);
      await field('acts.0').selectOption('trials');
      await expectSaved().toHaveProperty('acts.0', 'trials');
      const gelu = join(process.cwd(), 'examples', 'gelu.json');
      const { status, stderr } = await run(
        'render',
        '--timings',
        gelu,
        '--film',
        'profile',
        '--output',
        'out/g.mp4',
      );
      expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(/plays its own/) });
      expect(stderr).not.toMatch(/Acts: .*trials/);
    });

    test('starts again on a card that is too long, and on a text in place of a picture', async () => {
      await startFrom({ acts: [{ title: 'Long' }] });
      await type('acts.0.image', 'A long text. '.repeat(400));
      await expectPage().toMatch(/Cannot read .*A long text.*…: there is no such file/);
      await type('acts.0.text', 'word '.repeat(130));
      await expectSaved().toHaveProperty('acts.0.text', 'word '.repeat(130));
      await running.studio.stop();
      expect(running.studio.output.stderr).not.toMatch(/\n\s+at /);

      await type('channel', '@while stopped');
      await expectBanner().toContain('Your edits are not saved. Studio is not running.');
      await open(running.studio.port);
      await expectPage().toMatch(/Invalid prop "acts\.0.*600/);
      await type('acts.0.text', 'Short');
      await type('acts.0.image', '');
      await expectVideo().toContain('@while stopped');
      await expectSaved().toMatchObject({
        acts: [{ title: 'Long', text: 'Short' }],
        channel: '@while stopped',
      });
      expect(existsSync(join(publicFolder, 'runs', 'dropped.svg'))).toBe(true);
    });
  });

  describe('a file that cannot be saved', () => {
    test('a typo loses neither the file nor an edit, even across a reload', async () => {
      await startFrom({ colors: { gpu: '#88ff88' } });
      const mended = JSON.stringify({ ...readSaved(), code: 'by_hand(x)', colors: { gpu: '#ffff88' } });
      const broken = mended.replace('"locale":', '"locale"');
      put(publicFolder, SAVED, broken);
      await expectBanner().toMatch(/Edits cannot be saved now\. .*gpu-timing-studio\.json.*line 1/);
      await openGroups('colors');
      await type('colors.accent', 'orange');
      await type('channel', '@waiting');
      await expectBanner().toContain('Your edits are not saved');
      await browser.page.reload();
      await expectVideo().toContain('@waiting');
      await expectBanner().toContain('Your edits are not saved');
      expect(readFileSync(file, 'utf8')).toBe(broken);

      put(publicFolder, SAVED, mended);
      const colors = { gpu: '#ffff88', accent: 'orange' };
      await expectSaved().toMatchObject({ channel: '@waiting', code: 'by_hand(x)', colors });
    });

    test('where the form and an editor changed one value, both versions stay', async () => {
      await startFrom({});
      put(publicFolder, SAVED, '{"channel": "@editor",,}');
      await type('channel', '@form');
      await expectBanner().toContain('Your edits are not saved');
      put(publicFolder, SAVED, '{"channel": "@editor"}');
      await expectSaved().toMatchObject({ channel: '@form' });
      const [copy] = readdirSync(publicFolder).filter((name) => /^gpu-timing-studio\.\d/.test(name));
      await expectBanner().toContain(copy);
      expect(readFileSync(join(publicFolder, copy), 'utf8')).toBe('{"channel": "@editor"}');
    });

    test('a page that opens on a typo offers no form until it is mended', async () => {
      await startFrom({});
      put(publicFolder, SAVED, '{"acts": [');
      await browser.page.reload();
      await expectBanner().toContain('Edits cannot be saved now');
      expect(await field('channel').count()).toBe(0);
      put(publicFolder, SAVED, '{"chanel": "@mine", "acts": 5}');
      await expectPage().toMatch(/Did you mean "channel"/);
      await type('code', 'kept(x)');
      await expectSaved().toMatchObject({ chanel: '@mine', acts: 5, code: 'kept(x)' });
    });

    test('a refused write is reported until one succeeds', async () => {
      await startFrom({});
      // Remotion does not write through a link.
      const target = put(home, 'linked.json', readFileSync(file, 'utf8'));
      rmSync(file);
      symlinkSync(target, file);
      await type('channel', '@refused');
      await expectBanner().toMatch(/Your edits are not saved\. .*symbolic link/);
      rmSync(file);
      await expectSaved().toMatchObject({ channel: '@refused' });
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

  return { browser, running, ...ui, expectSaved, startFrom, run };
}
