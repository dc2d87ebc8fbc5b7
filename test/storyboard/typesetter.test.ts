import { readFileSync } from 'node:fs';
import { create } from 'fontkit';
import { expect, test } from 'vitest';
import { type Face, FONT_FILES, STYLE } from '../../src/parts/typography/faces';
import { findMissingCharacters, measureTextWidth } from '../../src/parts/typography/measure';
import { shortenToFit } from '../../src/common/shorten';
import { Typesetter } from '../../src/parts/typography/typesetter';
import { LOCALES, LANGUAGES } from '../../src/words';
import { boardOf, footerOf } from './board';

const slot = { left: 54, right: 1026, top: 0, bottom: 80 };

test('text shrinks to its least size, and only then is shortened with a warning', () => {
  const typesetter = new Typesetter();
  expect(typesetter.line('н'.repeat(10), STYLE.title, slot).size).toBe(STYLE.title.size);
  expect(typesetter.line('н'.repeat(28), STYLE.title, slot).size).toSatisfy(
    (size) => size >= 56 && size < STYLE.title.size,
  );
  expect(typesetter.warnings()).toEqual([]);
  const cut = typesetter.line(`A${'н'.repeat(60)}Z`, STYLE.title, slot);
  expect(cut).toMatchObject({ size: 56, text: expect.stringMatching(/^Aн+…н+Z$/) });
  expect(cut.width).toBeLessThanOrEqual(972);
  expect(typesetter.warnings()).toEqual([expect.stringContaining('does not fit')]);
});

test('a paragraph wraps at the largest size that fits, evenly, and keeps short words with their neighbours', () => {
  const typesetter = new Typesetter();
  const lines = (text: string, right: number, bottom: number) =>
    typesetter
      .paragraph(text, { ...STYLE.tip, size: 48 }, { left: 0, top: 0, right, bottom })
      .map((it) => `${it.size} ${it.text}`);
  expect(lines('Медиана, а не среднее', 900, 150)).toEqual(['48 Медиана, а не среднее']);
  expect(lines('Медиана, а не среднее', 500, 150)).toEqual(['48 Медиана,', '48 а не среднее']);
  expect(lines('Медиана, а не среднее', 500, 60)).toEqual([
    expect.stringMatching(/^4[0-7] Медиана, а не среднее$/),
  ]);
  expect(lines('From start to end: 5 ms', 480, 150)).toEqual(['48 From start to end:', '48 5 ms']);
  expect(typesetter.warnings()).toEqual([]);
  expect(lines('word '.repeat(40), 300, 100)).toEqual([expect.any(String), expect.stringContaining('…')]);
  expect(typesetter.warnings()).toHaveLength(1);
});

test('shortening looks at a few candidates, however long the name', () => {
  let lettersSeen = 0;
  const fits = (candidate: string) => ((lettersSeen += candidate.length), candidate.length <= 500);
  expect(shortenToFit(`A${'x'.repeat(200_000)}Z`, fits)).toMatch(/^Ax{249}…x{248}Z$/);
  expect(lettersSeen).toBeLessThan(210_000);
  const board = boardOf('linear', { workloadName: 'я'.repeat(200_000) });
  expect(Math.max(board.post.length, ...board.notices.map((it) => it.length))).toBeLessThanOrEqual(1024);
});

test.each([
  ['Chinese', '图像分类模型'.repeat(4)],
  ['Arabic', 'نموذج تصنيف الصور '.repeat(2).trim()],
  ['Hebrew', 'מודל לסיווג תמונות '.repeat(2).trim()],
])('a name in %s that fits the line is not shortened', (_, workloadName) => {
  expect(footerOf(boardOf('linear', { workloadName }))).toEqual([expect.stringContaining(workloadName)]);
});

test('characters that the fonts lack are named', () => {
  expect(boardOf('linear', { channel: '@模🚀' }).notices.join()).toContain('模 (U+6A21), 🚀 (U+1F680)');
});

test.each(LOCALES)('the fonts hold all of the %s wording', (locale) => {
  const all = JSON.stringify(LANGUAGES[locale], (_, value) =>
    typeof value === 'function' ? String(value).replace(/\s/g, ' ') : value,
  );
  for (const face of Object.keys(FONT_FILES) as Face[]) expect(findMissingCharacters(all, face)).toEqual([]);
});

test.each(Object.keys(FONT_FILES) as Face[])('the recorded widths are those of the %s font', (face) => {
  const font: any = create(readFileSync(`public/${FONT_FILES[face]}`));
  const characters = font.characterSet.filter((it) => it !== 0xffff);
  expect(findMissingCharacters(String.fromCodePoint(...characters), face)).toEqual([]);
  for (const it of characters) {
    const width = font.glyphForCodePoint(it).advanceWidth / font.unitsPerEm;
    expect(
      measureTextWidth(`a${String.fromCodePoint(it)}`, face, 1) - measureTextWidth('a', face, 1),
    ).toBeCloseTo(width, 2);
  }
  const kerned = '77% времени';
  expect(Math.round(measureTextWidth(kerned, face, font.unitsPerEm))).toBeGreaterThanOrEqual(
    font.layout(kerned).advanceWidth,
  );
});
