import { coveringClock } from '../../../measurement/analysis/lesson';
import { ascending } from '../../../measurement/analysis/statistics';
import { formatDuration, formatNumber, MS_PER_UNIT, unitFor } from '../../../measurement/units';
import { type Band, RIGHT } from '../../../storyboard/layout';
import type { Script } from '../script';
import { STYLE } from '../../../storyboard/typography/faces';
import { type Label, leastWidth, type Typesetter } from '../../../storyboard/typography/typesetter';

export const EVIDENCE = { left: 668, right: RIGHT - 28 };
const WIDTH = EVIDENCE.right - EVIDENCE.left;

export interface Comparison {
  name: Label;
  time: Label;
  bar: Band & { width: number };
}

/** The first call against the median, to one scale. */
export function warmUpEvidence(
  script: Script,
  card: Band,
  type: Typesetter,
): [Comparison, Comparison] | undefined {
  const { firstCallMs } = script.analysis.run;
  if (firstCallMs === undefined) return undefined;
  const { words, times } = script;
  const longest = Math.max(firstCallMs, times.whole) || 1;
  const row = (name: string, ms: number, shown: string, top: number) => {
    const time = type.set(shown, STYLE.smallLabel, { ...EVIDENCE, y: top + 18, align: 'end' });
    return {
      name: type.set(name, STYLE.tick, { ...EVIDENCE, right: EVIDENCE.right - time.width - 10, y: top + 18 }),
      time,
      bar: { top: top + 40, height: 18, width: (WIDTH * ms) / longest },
    };
  };
  const inMainUnit = unitFor(firstCallMs) === unitFor(times.whole);
  return [
    row(
      words.checklist.firstCall,
      firstCallMs,
      formatDuration(firstCallMs, words.notation, inMainUnit ? times.unit : undefined),
      card.top + 12,
    ),
    row(words.checklist.medianMark, times.whole, script.figures.whole, card.top + 82),
  ];
}

export interface Spread {
  band: Band;
  left: number;
  right: number;
  medianX: number;
  /** Empty where the file has statistics only. */
  dots: { x: number; y: number }[];
  medianLabel: Label;
  rangeLabels: Label[];
}

const MOST_DOTS = 250;
const GOLDEN_STEP = 0.618034;

/** Real samples only: of very many, evenly spaced ranks from the least to the greatest. */
function thinned(samples: readonly number[]): number[] {
  const sorted = ascending(samples);
  const count = Math.min(MOST_DOTS, sorted.length);
  const rankStep = (sorted.length - 1) / Math.max(1, count - 1);
  return Array.from({ length: count }, (_, index) => sorted[Math.round(index * rankStep)] ?? 0);
}

function rangeLabels(script: Script, min: number, max: number, y: number, type: Typesetter): Label[] {
  const { notation } = script.words;
  const oneUnit = unitFor(min) === unitFor(max) || max < min * 10;
  const unit = unitFor(max) === unitFor(script.times.whole) ? script.times.unit : unitFor(max);
  const [low, high] = oneUnit
    ? [formatDuration(min, notation, unit), formatDuration(max, notation, unit)]
    : [formatDuration(min, notation), formatDuration(max, notation)];
  if (low === high)
    return [type.set(min === max ? high : `≈ ${high}`, STYLE.tick, { ...EVIDENCE, y, align: 'middle' })];
  const crowded = oneUnit && leastWidth(`${low}  ${high}`, STYLE.tick) > WIDTH;
  return [
    type.set(crowded ? formatNumber(min / MS_PER_UNIT[unit], notation) : low, STYLE.tick, { ...EVIDENCE, y }),
    type.set(high, STYLE.tick, { ...EVIDENCE, y, align: 'end' }),
  ];
}

export function spreadEvidence(script: Script, card: Band, type: Typesetter): Spread {
  const { min, median, max, samples = [] } = coveringClock(script.analysis.run, script.analysis.lesson);
  const band = { top: card.top + 56, height: 72 };
  const xOf = (ms: number) => EVIDENCE.left + 8 + (WIDTH - 16) * (max > min ? (ms - min) / (max - min) : 0.5);
  const name = script.words.checklist.medianMark;
  const half = Math.min(WIDTH, leastWidth(name, STYLE.smallLabel) + 2) / 2;
  const nameX = Math.min(EVIDENCE.right - half, Math.max(EVIDENCE.left + half, xOf(median)));
  return {
    band,
    left: xOf(min),
    right: xOf(max),
    medianX: xOf(median),
    dots: thinned(samples).map((ms, index) => ({
      x: xOf(ms),
      y: band.top + 6 + (band.height - 12) * ((0.5 + index * GOLDEN_STEP) % 1),
    })),
    medianLabel: type.set(name, STYLE.smallLabel, {
      left: nameX - half,
      right: nameX + half,
      y: card.top + 27,
      align: 'middle',
    }),
    rangeLabels: rangeLabels(script, min, max, card.top + 159, type),
  };
}
