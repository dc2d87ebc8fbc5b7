import { range } from 'd3-array';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { type Box, progressBetween } from '../../src/parts/geometry';
import { SHAPES } from '../../src/parts/layout';
import { easeInOut, lerpBox } from '../../src/parts/motion';
import { ThemeContext } from '../../src/parts/theme';
import { Text } from '../../src/parts/typography/text';
import { getLabelBox } from '../../src/parts/typography/typesetter';
import { boardOf } from './board';

const overlap = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Lists the texts that a rectangle crosses as it moves. A text on a block that is drawn over it is safe. */
function listCrossedTexts({ scene, cues }: any, seconds: number): string[] {
  const at = ([cue, from = 0, to = 1]: any) =>
    progressBetween(progressBetween(seconds, cues[cue][0], cues[cue][1]), from, to);
  const shown = scene.filter((it) => at(it.enters ?? ['enter']) > 0 && !(it.leaves && at(it.leaves) === 1));
  return shown.flatMap((rect, index) => {
    if (!rect.moves?.some(([when]) => at(when) > 0 && at(when) < 1)) return [];
    const box = rect.moves.reduce((from, [when, to]) => lerpBox(from, to, easeInOut(at(when))), rect.box);
    return shown
      .filter(
        (it, order) => it.label && !(it.isOnFill && order > index) && overlap(getLabelBox(it.label), box),
      )
      .map(({ label }) => label.text);
  });
}

test.each([
  'a tuned BERT',
  'double precision',
  'three variants',
  'a chain of passes',
  'an odd size',
  'a generating Llama',
  'a starved loader',
  'a loop of waits',
  'a CUDA graph',
])('no shape crosses a text in the cause of %s', (name) => {
  for (const shape of SHAPES) {
    const [act] = boardOf(name, { acts: ['why'], shape }).acts;
    expect(range(0.6, 6, 1 / 24).flatMap((seconds) => listCrossedTexts(act, seconds))).toEqual([]);
  }
});

test.each([
  ['в 7,1 раза', true],
  ['7.1×', true],
  ['Так, и только так', false],
])('kerning in "%s" is off: %s', (text, isOff) => {
  const label = { text, role: 'title', face: 'display', size: 64, x: 0, y: 0, align: 'start' } as const;
  const element = createElement(
    ThemeContext,
    { value: boardOf('linear').theme },
    createElement(Text, { label }),
  );
  expect(renderToStaticMarkup(element).includes('font-kerning:none')).toBe(isOff);
});
