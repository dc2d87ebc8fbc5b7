import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { addWordsCommand } from '../../src/cli/words';
import { PALETTE } from '../../src/common/palette';
import { contrast, themeOf } from '../../src/storyboard/colors';
import { embedLogo, logoOf } from '../../src/storyboard/logo';
import { LOCALES } from '../../src/storyboard/words';
import { EXAMPLE_CHANNEL } from '../support/cases';
import { boardOf, footerOf, saidIn, spaced, warningsOf } from './board';

function printedWords(...args: string[]) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  const program = new Command();
  addWordsCommand(program);
  program.parse(['words', ...args], { from: 'user' });
  const [[printed]] = log.mock.calls;
  log.mockRestore();
  return JSON.parse(printed);
}

test.each(LOCALES)('what `words` prints for %s is a props file that changes nothing', (locale) => {
  const printed = printedWords('--locale', locale);
  expect(Object.keys(printed.words)).toEqual([locale]);
  expect(boardOf('a sync inside', printed)).toEqual(boardOf('a sync inside', { locale }));
});

test('in that file, changing the background alone gives a theme that can be read', () => {
  const printed = printedWords();
  expect(
    warningsOf(boardOf('linear', { ...printed, colors: { ...printed.colors, background: '#fff' } })),
  ).toEqual([]);
});

test("the author's words reach the cover, the acts, the subtitles and the post, with the measurement's numbers", () => {
  const en = {
    topic: '{workload} on {gpu}',
    cover: { timerLies: { lead: 'Off by' } },
    timer: { tooLow: { headline: '<b>{timer}</b>, not {events}' } },
    tips: { warmUp: 'Heat it' },
  };
  const props = { locale: 'en', workloadName: 'Mine', words: { en, ru: { topic: 'Другое' } } };
  const board = boardOf('linear', props);
  expect(saidIn('linear', props).join()).toMatch(/^Off by 672×.*<b>0.0647 ms<\/b>, not 43.5 ms.*Heat it/);
  expect(saidIn('resnet50-b256', props)[2]).toContain('4.62 ms</b>, not 40.8 ms');
  expect(spaced(board.subtitles)).toContain('‹b›0.0647 ms‹/b›');
  expect(board.post).toMatch(/^Mine on H100[^]*1\. Heat it/);
  expect([board.cover.topic[0].text, ...footerOf(board)]).toEqual(['Mine on H100', 'H100 · Mine']);
});

test('a line whose number this measurement lacks gives way to the usual one, with a warning', () => {
  const board = boardOf('linear', { words: { ru: { call: { title: 'Простой {idle}' } } } });
  expect(board.acts[0].captions.title).toBe('Как идёт вызов на самом деле');
  expect(warningsOf(board)).toEqual([expect.stringContaining('no {idle}')]);
});

test('words that cannot be read in time get a warning, and the tips count', () => {
  const tips = {
    warmUp: 'Сначала как следует прогрей свой GPU',
    events: 'Потом замеряй его через cuda.Event',
  };
  expect(warningsOf(boardOf('linear', { words: { ru: { tips } } }))).toEqual([
    expect.stringContaining('Act 4 has'),
  ]);
});

test('the default theme is the palette itself', () => {
  expect(themeOf()).toMatchObject({ theme: PALETTE, warnings: [] });
});

test.each(['#fff', '#fbf8f1', '#ffd', '#000', '#0b3d2e', '#ccc', 'rgba(20, 20, 90, 1)'])(
  'on %s, all the other colours follow',
  (background) => {
    const { theme, warnings } = themeOf({ background });
    expect(warnings).toEqual([]);
    expect(contrast(theme.panel, background)).toBeLessThan(1.6);
    for (const color of Object.values(theme.syntax))
      expect(contrast(color, theme.code)).toBeGreaterThanOrEqual(4.5);
  },
);

test('poor contrast gets a warning that names the pair, and the colour stays', () => {
  expect(themeOf({ background: '#fff', cpu: '#0ff' })).toMatchObject({
    theme: { cpu: '#0ff' },
    warnings: [expect.stringMatching(/"cpu" \(#0ff\).*"background" \(#fff\).*1\.2/)],
  });
});

test('a logo stands beside the signature and on the cover, in its own proportions', () => {
  const wide = embedLogo(
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100"/>'),
    'wide.svg',
  );
  const { footer, cover } = boardOf('linear', { ...EXAMPLE_CHANNEL, logo: wide });
  for (const { box } of [footer.logo, cover.logo])
    expect((box.right - box.left) / (box.bottom - box.top)).toBe(2);
  expect(footer.logo.box.right).toBeLessThan(footer.channel.x - footer.channel.width);
});

test('a logo that is not a whole PNG or an SVG is refused', () => {
  const png = readFileSync('test/e2e/control-frames/close-up.png');
  expect(logoOf(embedLogo(png, 'a.png'))).toEqual({ aspect: 1 });
  for (const bytes of [png.subarray(0, 500), Buffer.from('GIF89a'), Buffer.from('<svg width="1"/>')]) {
    expect(() => embedLogo(bytes, 'a.png')).toThrow('The logo a.png is not');
  }
  expect(() => embedLogo(Buffer.alloc(2_000_001), 'a.png')).toThrow('over 2 MB');
  expect(() => boardOf('linear', { logo: 'data:text/html;base64,PGI+' })).toThrow('Invalid prop "logo"');
});
