import { wcagContrast as contrast } from 'culori';
import { expect, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { PALETTE } from '../../src/common/palette';
import { buildTheme } from '../../src/parts/colors';
import { embedPicture } from '../../src/parts/picture/picture';
import { LOCALES } from '../../src/words';
import { EXAMPLE_CHANNEL, fixture, fixturePath } from '../support/cases';
import { boardOf, footerOf, saidIn, spaced, warningsOf } from './board';

async function printedWords(...args: string[]) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  await createProgram().parseAsync(['words', ...args], { from: 'user' });
  const [[printed]] = log.mock.calls;
  log.mockRestore();
  return JSON.parse(printed);
}

test.each(LOCALES)('what `words` prints for %s is a props file that changes nothing', async (locale) => {
  const printed = await printedWords('--locale', locale);
  expect(Object.keys(printed.words)).toEqual([locale]);
  expect(boardOf('a sync inside', printed)).toEqual(boardOf('a sync inside', { locale }));
});

test('in that file, changing the background alone gives a theme that can be read', async () => {
  const printed = await printedWords();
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
  expect(board.acts[0].captions.title).toBe('Что делает вызов');
  expect(warningsOf(board)).toEqual([expect.stringContaining('no {idle}')]);
});

test('words that cannot be read in time get a warning, and the tips count', () => {
  const tips = {
    warmUp: 'Сначала как следует прогрей свой GPU',
    median: 'Потом повтори замер и возьми медиану',
  };
  const checklist = { title: 'Что сделать перед замером' };
  expect(warningsOf(boardOf('linear', { words: { ru: { tips, checklist } } }))).toEqual([
    expect.stringContaining('Act 4 has'),
  ]);
});

test('the default theme is the palette itself', () => {
  expect(buildTheme()).toMatchObject({ theme: PALETTE, warnings: [] });
});

test.each([
  'white',
  'fbf8f1',
  '#fbf8f1ff',
  'rgb(251 248 241)',
  '#ffd',
  '#000',
  '#0b3d2e',
  '#ccc',
  'rgba(20, 20, 90, 1)',
])('on %s, all the other colours follow', (background) => {
  const { theme, warnings } = buildTheme({ background });
  expect(warnings).toEqual([]);
  expect(boardOf('linear', { colors: { background } }).theme).toEqual(theme);
  expect(contrast(theme.panel, theme.background)).toBeLessThan(1.6);
  for (const color of Object.values(theme.syntax))
    expect(contrast(color, theme.code)).toBeGreaterThanOrEqual(4.5);
});

test('poor contrast gets a warning that names the pair, and the colour stays', () => {
  expect(buildTheme({ background: '#fff', cpu: '#0ff' })).toMatchObject({
    theme: { cpu: '#00ffff' },
    warnings: [expect.stringMatching(/"cpu" \(#00ffff\).*"background" \(#ffffff\).*1\.2/)],
  });
});

test('a light panel alone brings a light background, and lanes that can be told apart', () => {
  const { theme, warnings } = buildTheme({ panel: '#fff' });
  expect(warnings).toEqual([]);
  expect(contrast(theme.background, '#fff')).toBeLessThan(1.2);
});

test('a middling background, on which all colours turn dark, gets a warning that says what to set', () => {
  expect(warningsOf(boardOf('linear', fixture('../cases/telegram-blue')))).toContainEqual(
    expect.stringMatching(/"cpu" .* and "gpu" .* look alike.*set "background"/),
  );
});

test.each(['transparent', '#ffffff80', 'whit'])('%s is no colour for a film', (background) => {
  expect(() => boardOf('linear', { colors: { background } })).toThrow('must be an opaque colour');
});

test.each([
  [{ words: { en: { topic: 'Mine' } } }, /changes only "en", and this video is in "ru"/],
  [
    { words: { ru: { cover: { gpuIdle: { lead: 'Нет' } } } } },
    /does not use your words for cover\.gpuIdle\.lead/,
  ],
  [{ code: 'net(x)', versus: fixture('tiny') }, /--code.*is ignored/],
])('what this video does not use gets a warning (%#)', (props, warning) => {
  expect(warningsOf(boardOf('linear', props))).toEqual([expect.stringMatching(warning)]);
});

test('a key with dots is told how to nest', () => {
  expect(() => boardOf('linear', { words: { ru: { 'cover.timerLies.lead': 'Да' } } })).toThrow(
    /"cover": ?\{ ?"timerLies": ?\{ ?"lead"/,
  );
});

test('`words --used` prints the lines of one video, and no others', async () => {
  const { words } = await printedWords('--locale', 'en', '--timings', fixturePath('linear'));
  expect(Object.keys(words.en.cover)).toContain('timerLies');
  expect(Object.keys(words.en.cover)).not.toContain('gpuIdle');
  expect(boardOf('linear', { locale: 'en', words })).toEqual(boardOf('linear', { locale: 'en' }));
});

test('a logo stands clear of the signature and of the topic', () => {
  const { footer, cover } = boardOf('linear', EXAMPLE_CHANNEL);
  expect(footer.logo.right).toBeLessThan(footer.channel.x - footer.channel.width);
  expect(cover.logo.left).toBeGreaterThan(cover.topic[0].x + cover.topic[0].width);
});

test('a logo that is too large, or is no picture, is refused', () => {
  expect(() => embedPicture(Buffer.alloc(2_000_001), 'a.png')).toThrow('over 2 MB');
  expect(() => boardOf('linear', { logo: 'data:text/html;base64,PGI+' })).toThrow('Invalid prop "logo"');
});

test.each([
  'Tesla V100-SXM2-16GB',
  'NVIDIA GeForce RTX 4070 Ti SUPER',
  'NVIDIA GeForce RTX 3060 Laptop GPU',
  'NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition',
  'NVIDIA A100-SXM4-80GB MIG 1g.10gb',
  'AMD Instinct MI300X',
])('against %s, a name may be shortened, and a figure never', (name) => {
  const other = fixture('../cases/gpu-v100');
  for (const shape of ['square', 'vertical', 'wide']) {
    const { cover, acts } = boardOf('linear', {
      shape,
      versus: { ...other, device: { ...other.device, name } },
    });
    const figures = JSON.stringify([cover, acts]).match(/(?<="figure":\{[^}]*"text":")[^"]*/g)!;
    expect(figures.length).toBeGreaterThan(5);
    expect(figures.filter((it) => it.includes('…'))).toEqual([]);
  }
});
