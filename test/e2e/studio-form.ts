// What Studio's form must do. Its code is the same in a clone and in an installed package, so it is tested once.
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { put } from '../support/folders';
import { SAVED, type testStudio } from './studio-cases';

export function testForm(studio: ReturnType<typeof testStudio>) {
  const { browser, home, publicFolder, file, run, putRecording, startFrom, readSaved } = studio;
  const { field, type, press, openGroups, expectSaved, expectVideo, expectBanner, expectPage } = studio;

  test('saves the language, words, colours and numbers as they are typed', async () => {
    await startFrom({ locale: 'ru' });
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

  describe('measurements', () => {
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
}
