import { readFileSync } from 'node:fs';
import { create } from 'fontkit';
import { expect, test } from 'vitest';
import { type Face, FONT_FILES, STYLE } from '../../src/storyboard/typography/faces';
import { missingCharacters, textWidth } from '../../src/storyboard/typography/measure';
import { Typesetter } from '../../src/storyboard/typography/typesetter';
import { CASES } from '../support/cases';
import { boardOf } from './board';

const slot = { left: 54, right: 1026, y: 0 };

test('text shrinks to its least size, and only then is shortened with a warning', () => {
  const type = new Typesetter();
  expect(type.set('н'.repeat(10), STYLE.title, slot).size).toBe(STYLE.title.size);
  expect(type.set('н'.repeat(28), STYLE.title, slot).size).toSatisfy(
    (size) => size >= 56 && size < STYLE.title.size,
  );
  expect(type.warnings()).toEqual([]);
  const cut = type.set(`A${'н'.repeat(60)}Z`, STYLE.title, slot);
  expect(cut).toMatchObject({ size: 56, text: expect.stringMatching(/^Aн+…н+Z$/) });
  expect(cut.width).toBeLessThanOrEqual(972);
  expect(type.warnings()).toEqual([expect.stringContaining('does not fit')]);
});

test('characters that the fonts lack are named', () => {
  expect(boardOf('linear', { channel: '@模🚀' }).notices.join()).toContain('模 (U+6A21), 🚀 (U+1F680)');
});

test.each(['ru', 'en'])('the fonts hold all of the %s wording', (locale) => {
  const notices = Object.keys(CASES).flatMap((name) => boardOf(name, { locale }).notices);
  expect(notices.filter((it) => it.includes('fonts lack'))).toEqual([]);
});

test.each(Object.keys(FONT_FILES) as Face[])('the recorded widths are those of the %s font', (face) => {
  const font: any = create(readFileSync(`public/${FONT_FILES[face]}`));
  const characters = font.characterSet.filter((it) => it !== 0xffff);
  expect(missingCharacters(String.fromCodePoint(...characters), face)).toEqual([]);
  for (const it of characters) {
    const width = font.glyphForCodePoint(it).advanceWidth / font.unitsPerEm;
    expect(textWidth(String.fromCodePoint(it), face, 1)).toBeCloseTo(width, 2);
  }
});
