// Draws every run of a measurement as a column, so that the few slow ones stand out.
import { max, range } from 'd3-array';
import { type Mark, stagger } from '../../parts/drawing';
import { type Box, boxHeight, HAIRLINE, splitIntoGrid } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { STYLE } from '../../parts/typography/faces';
import { getLabelBox } from '../../parts/typography/typesetter';
import type { ProfileStory } from '../../story/profile';
import { fillValue } from '../../words/placeholders';

/** More runs than this share their columns, and a column shows the slowest of its runs. */
const MAX_COLUMNS = 100;
const LABEL_HEIGHT = 50;

/** The cue `play` raises the columns one after another. The list is empty if the call has no slow runs. */
export function drawSlowRuns(profile: ProfileStory, room: Box, { typesetter, words }: LayoutKit): Mark[] {
  const { slowTail, clock, formatTime } = profile;
  if (!slowTail || !clock?.samples) return [];
  const { samples, median } = clock;
  const count = Math.min(MAX_COLUMNS, samples.length);
  const findStart = (column: number) => Math.floor((column * samples.length) / count);
  const times = range(count).map(
    (column) => max(samples.slice(findStart(column), findStart(column + 1))) ?? 0,
  );
  const chart = { ...room, bottom: room.bottom - LABEL_HEIGHT };
  const pixelsPerMs = boxHeight(chart) / (max(times) ?? 1);
  const columns = splitIntoGrid(chart, count, 1, count > 50 ? 3 : 8).map((place, index): Mark => {
    const ms = times[index] ?? 0;
    const box = { ...place, top: place.bottom - Math.max(HAIRLINE, ms * pixelsPerMs) };
    const enters = stagger('play', index, count, 0.15);
    const color = ms > slowTail.slowAboveMs ? 'timer' : 'cpu';
    return { box: { ...box, top: box.bottom }, moves: [[enters, box]], color, radius: 4, enters };
  });

  const texts = words.profile.line.labels;
  const row = { ...room, top: chart.bottom + 6 };
  const style = STYLE.smallLabel;
  const usual = typesetter.line(fillValue(texts.usualRun, formatTime(median)), style, row);
  const slowBox = { ...row, left: getLabelBox(usual).right + 24 };
  const slow = typesetter.line(fillValue(texts.slowRun, formatTime(slowTail.slowMs)), style, slowBox, 'end');
  return [
    ...columns,
    { label: usual, color: 'cpu', enters: ['play', 0, 0.2] },
    { label: slow, color: 'timer', enters: ['verdict'] },
  ];
}
