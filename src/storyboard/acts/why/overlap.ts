// Two stages take turns, to this recording's proportions. Then the same blocks slide over each other.
import { range } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { Mark, CueRange } from '../../../parts/drawing';
import { type Box, splitIntoGrid, boxHeight } from '../../../parts/geometry';
import { STYLE } from '../../../parts/typography/faces';
import { formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { CauseStory } from '../../../story/cause';
import type { IllustrateCause } from './scene';
import { CURE_CUES, createLaneDrawers, splitIntoRows, planDropAndSlide, placeOnTrack } from './lane-marks';
import { drawFunnelCover, drawRingCover } from './overlap-covers';

/** How many rounds are drawn, and on how many lanes the first stage runs, now and with the cure's sample. */
const KINDS = {
  loader: { rounds: 3, lanesNow: 1, lanesThen: 8, color: 'queue' },
  'loader-workers': { rounds: 4, lanesNow: 2, lanesThen: 4, color: 'queue' },
  loop: { rounds: 4, lanesNow: 1, lanesThen: 1, color: 'cpu' },
  copy: { rounds: 3, lanesNow: 1, lanesThen: 1, color: 'queue' },
  readback: { rounds: 3, lanesNow: 1, lanesThen: 1, color: 'cpu' },
} as const;
const MOST_ROUNDS = 40;

function kindOf({ finding }: CauseStory): keyof typeof KINDS | undefined {
  if (!finding.cure || ['keep-weights', 'keep-workers'].includes(finding.cure.code)) return undefined;
  if (finding.code === 'gpu-idle')
    return (['loader', 'loader-workers', 'loop'] as const).find((it) => it === finding.reason);
  if (finding.code !== 'hidden-sync' || !finding.computingMs) return undefined;
  if (finding.kind === 'pageable-copy') return finding.copyingMs ? 'copy' : undefined;
  return finding.kind === 'readback' ? 'readback' : undefined;
}

export const illustrateOverlap: IllustrateCause = (cause, kit) => {
  const kind = kindOf(cause);
  if (!kind) return undefined;
  const { finding, profile, cured } = cause;
  const { layout, typesetter, words } = kit;
  const { lane, heading, within } = createLaneDrawers(kit);
  const [{ totalMs, busyMs, idleMs, cpu }, { show }] = [profile.breakdown, profile];
  const { rounds, color, lanesNow, lanesThen } = KINDS[kind];
  const [{ labels }, own] = [words.why.turns, words.why.turns[kind].labels];
  const copy = kind === 'copy' && finding.code === 'hidden-sync' ? finding : undefined;
  const isWaiting = kind === 'loop' || kind === 'readback';
  const call = (ms: number) => fillValue(labels.call, show(ms));
  // The stages' times add up to the call's.
  const stage = (name: string, ms: number, color: ColorName) => ({ name, ms, color, time: show(ms) });
  const idle = stage(copy ? labels.pauses : labels.idle, idleMs, 'timer');
  const lost = copy ? stage(own.block, copy.copyingMs, color) : idle;
  const busy = stage(copy ? labels.computing : labels.busy, copy?.computingMs ?? busyMs, 'gpu');

  // From here on, times are in rounds. In each round, the GPU's block starts `lead` after the first stage's.
  const work = busy.ms / totalMs;
  const lead = lanesNow - work;
  const first = copy ? copy.copyingMs / totalMs : isWaiting ? 1 - (cpu?.waitMs ?? busyMs) / totalMs : lead;
  const end = rounds + lanesNow - 1;
  const span = (row: Box, from: number, length: number) =>
    placeOnTrack(row, from / end, (from + length) / end);
  const laneOf = (row: Box, lanes: number, at: number) =>
    splitIntoGrid(row, 1, lanes, lanes > 4 ? 3 : 5)[at % lanes] ?? row;
  const firstAt = (row: Box, at: number) => span(laneOf(row, lanesNow, at), at, first);

  function fault(): Mark[] {
    function grown(row: Box, from: number, length: number, ink: Mark['color'], text: string): Mark[] {
      const [box, when]: [Box, CueRange] = [
        span(row, from, length),
        ['run', from / end, (from + length) / end],
      ];
      const block: Mark = { box: { ...box, right: box.left }, moves: [[when, box]], color: ink, radius: 6 };
      return [
        block,
        ...within(box, [text, ink], ['run', (from + length * 0.8) / end, (from + length) / end]),
      ];
    }
    const blocks = range(rounds).flatMap((at) => [
      ...grown(laneOf(rows.first, lanesNow, at), at, first, color, own.block),
      ...(isWaiting ? grown(rows.first, at + first, 1 - first, 'timer', labels.waits) : []),
      ...grown(rows.gpu, at + lead, work, 'gpu', labels.works),
      ...within(
        span(rows.gpu, at + lead + work - 1, 1 - work),
        [labels.waits, 'timer'],
        ['run', (at + lead - 0.1) / end, (at + lead) / end],
        false,
      ),
    ]);
    const parts = [lost, busy, ...(copy ? [idle] : [])];
    const cells = splitIntoGrid(rows.figures, parts.length, 1, 16);
    return [
      ...heading(rows.heading, [own.now, isWaiting ? 'timer' : color], [call(totalMs), 'text']),
      ...lane(copy ? own.block : 'CPU', rows.first, color),
      ...lane('GPU', rows.gpu, 'gpu'),
      ...blocks,
      ...parts.map(({ name, time, color }, at): Mark => {
        const align = at === 0 ? 'start' : at === parts.length - 1 ? 'end' : 'middle';
        const label = typesetter.line(`${name} ${time}`, STYLE.smallLabel, cells[at] ?? rows.figures, align);
        return { label, color, enters: ['run', 0.8, 1] };
      }),
    ];
  }

  // A cured recording shows the GPU's new pace, but not how the first stage now keeps up with it.
  const stack = cured ? 0 : lanesThen > 1 ? 128 : 72;
  const rows = splitIntoRows(layout.stage, {
    heading: 58,
    first: 80 + 36 * (lanesNow - 1),
    link: 12,
    gpu: 80,
    figures: 58,
    gap: 20,
    cure: 58,
    stack,
    joint: 12,
    packed: 72,
    note: 42,
  });
  const estimate =
    kind === 'loop' ? work : Math.max(work, kind === 'loader-workers' ? 1 / 2 : first / lanesThen);
  // A loop's rounds are parts of one call, so they merge into one block. Other rounds go on to the track's end.
  const isMerged = kind === 'loop';
  const curedPace = cured ? cured.breakdown.totalMs / totalMs : estimate;
  const pace = isMerged ? curedPace : Math.max(curedPace, end / MOST_ROUNDS);
  const curedWork = cured && !copy && !isMerged ? cured.breakdown.busyMs / totalMs : work;
  const firstPace = isMerged ? 0 : kind === 'readback' ? first : pace;
  /** The blocks of one stage slide together on the cure's lane, until they start `pitch` apart. */
  function slid(ink: Mark['color'], text: string, start: number, length: number, pitch: number): Mark[] {
    const isGpu = ink === 'gpu';
    const count = isMerged ? rounds : Math.ceil((end - start) / pitch - (isGpu ? 0.02 : 0.3));
    return range(count).flatMap((at) => {
      const [row, from] = [isGpu ? rows.packed : laneOf(rows.stack, lanesThen, at), start + at * pitch];
      const to =
        isMerged && isGpu ? span(row, start, rounds * pitch) : span(row, from, Math.min(length, end - from));
      const original = isGpu ? span(rows.gpu, lead + at, work) : firstAt(rows.first, at);
      const turn = span(row, start + at, length);
      const block: Mark = {
        ...planDropAndSlide(at < rounds ? original : undefined, turn, to, row.right),
        color: ink,
        radius: Math.min(6, boxHeight(to) / 3),
      };
      return [block, ...(!isMerged || at === count - 1 ? within(to, [text, ink], ['slide', 0.9, 1]) : [])];
    });
  }
  const enters: CueRange = ['drop'];
  const after = cured ? call(cured.breakdown.totalMs) : labels.estimate;
  const waits = 'waits' in finding ? finding.waits : undefined;
  return {
    cues: { run: [0.6, 2.4], ...CURE_CUES },
    marks: [
      ...fault(),
      ...(cured ? [] : lane(copy ? own.block : 'CPU', rows.stack, color, enters)),
      ...lane('GPU', rows.packed, 'gpu', enters),
      ...(cured ? [] : slid(color, own.block, 0, first, firstPace)),
      ...slid('gpu', labels.works, cured ? 0 : lead, Math.min(curedWork, pace), pace),
      ...heading(rows.cure, [cured ? labels.cured : own.cure, 'event'], [after, 'event'], ['slide', 0, 0.3]),
      { label: typesetter.line(labels.note, STYLE.note, rows.note, 'end'), color: 'faint' },
    ],
    coverMarks:
      kind === 'loader' || kind === 'loader-workers'
        ? drawFunnelCover(words.why.turns[kind].labels.neck, idle, kit)
        : drawRingCover(lost, busy, lost.ms / (lost.ms + busy.ms), kit),
    pickTexts: (it) => it.why.turns[kind],
    say: kit.sayWith({
      ...profile.figures,
      times: waits ? words.counts.times(formatWholeNumber(waits, words), waits) : undefined,
    }),
  };
};
