import type { Tone } from './captions';
import type { ColorName } from './colors';
import { type Box, grid, slice, widthOf } from './geometry';
import type { Kit } from './kit';
import type { Lane } from './lanes';
import { placeLogo } from './logo';
import { STYLE } from './typography/faces';
import { boxOf, type Label, leastWidth } from './typography/typesetter';

/** A named figure. Two that stand together are drawn to one scale. */
export interface Reading {
  name: string;
  shown: string;
  color: ColorName;
  /** Absent for a fact that has no size. */
  amount?: number;
  /** For a share: the amount that fills its bar. */
  outOf?: number;
}

export interface Hook {
  tone: Tone;
  topic: string;
  /** Stands in where a long name makes the topic too wide. */
  shortTopic?: string;
  lead: string;
  punch: string;
  readings: [Reading, Reading];
}

export interface CoverScene {
  tone: Tone;
  /** The lead and the punch line as one sentence. */
  hook: string;
  topic: Label[];
  lead: Label[];
  punch: Label[];
  /** They turn into the first act's lanes. */
  bars: { lane: Lane; name: Label; figure: Label }[];
  logo?: Box;
}

export function sharesOf(readings: Reading[]): (number | undefined)[] {
  const greatest = Math.max(...readings.map((it) => it.outOf ?? it.amount ?? 0)) || 1;
  return readings.map(({ amount }) => amount && amount / greatest);
}

export function coverScene(hook: Hook, hasLogo: boolean, { layout, typesetter }: Kit): CoverScene {
  const { cover } = layout;
  const logo = hasLogo ? placeLogo(cover.topic) : undefined;
  const topicBox = { ...cover.topic, right: logo ? logo.left - 24 : cover.topic.right };
  const topic =
    leastWidth(hook.topic, STYLE.tip) > widthOf(topicBox) ? (hook.shortTopic ?? hook.topic) : hook.topic;
  const shares = sharesOf(hook.readings);
  const cells = grid(cover.bars, 1, 2, 46);

  const bars = hook.readings.map(({ name, shown, color }, index) => {
    const cell = cells[index] ?? cover.bars;
    const caption = slice(cell, 0, 0.46);
    // A long name takes room from the figure, up to a point.
    const nameWidth = Math.min(leastWidth(name, STYLE.figure) + 25, widthOf(caption) * 0.74);
    const figure = typesetter.figure(shown, { ...STYLE.title, role: 'label', size: 72 }, caption, nameWidth);
    const beside = { ...slice(caption, 0.16, 1), right: boxOf(figure).left - 24 };
    return {
      lane: { track: slice(cell, 0.48, 1), color, names: [], filled: shares[index] },
      name: typesetter.line(name, { ...STYLE.figure, size: 46 }, beside),
      figure,
    };
  });

  return {
    tone: hook.tone,
    hook: `${hook.lead} ${hook.punch}`,
    topic: typesetter.paragraph(topic, { ...STYLE.tip, size: 50 }, topicBox),
    lead: typesetter.paragraph(hook.lead, { ...STYLE.title, size: 108 }, slice(cover.hook, 0, 0.37), 'end'),
    punch: typesetter.paragraph(
      // A share stays on one line with what it is a share of.
      hook.punch.replace(/(?<=%) (?=\S+$)/, '\u00a0'),
      { ...STYLE.title, size: 184 },
      slice(cover.hook, 0.37, 1),
      'start',
    ),
    bars,
    logo,
  };
}
