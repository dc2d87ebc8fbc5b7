// Draws the call on two lanes under the listing. What the costly line does is bright, and all else is dim.
import { greatest } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { CueRange, Mark } from '../../../parts/drawing';
import { type Box, boxHeight, boxWidth, lerp, middleY, splitIntoGrid } from '../../../parts/geometry';
import { layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { widenToHairline } from '../../../parts/shapes';
import { fitCenteredLabel } from '../../../parts/timeline/bars';
import { findLongestPause, type GpuSpan, mergeStreams } from '../../../parts/timeline/drawn-call';
import { groupThinWork, mergeAdjacentWork } from '../../../parts/timeline/merge-spans';
import { fitTimeAxis, getSpanBox } from '../../../parts/timeline/time-axis';
import { STYLE } from '../../../parts/typography/faces';
import { getLabelBox } from '../../../parts/typography/typesetter';
import type { LineStory } from '../../../story/line';
import { findLineStretches } from '../../../story/line-stretches';
import { formatCalledName } from '../../../story/names';
import type { ProfileStory } from '../../../story/profile';
import { formatWholePercent } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';

/** The room above the lanes, for a bracket and its label. */
const HEAD_HEIGHT = 62;
const BRACKET_HEIGHT = 16;
/** The lead from the line to its bracket runs this far to the right of the listing. */
const LEAD_OFFSET = 18;
const NOTE_HEIGHT = 40;
const MAX_LANES_HEIGHT = 290;
const MIN_LABELLED_HEIGHT = 38;
const DIM = 0.3;
/** The rounds of a loop are drawn no closer than this many pixels, however many there are. */
const ROUND_WIDTH = 13;
const ROUND_GAP = 4;

/** Splits a loop's bar into rounds. If each waits for the GPU, it ends in yellow. */
function splitIntoRounds(box: Box, rounds: number, waits: boolean): [Box, ColorName][] {
  const count = Math.max(1, Math.min(rounds, Math.floor(boxWidth(box) / (ROUND_WIDTH * (waits ? 1.6 : 1)))));
  return splitIntoGrid(box, count, 1, ROUND_GAP).flatMap((round): [Box, ColorName][] => {
    const waitLeft = lerp(round.left, round.right, 0.65);
    if (!waits) return [[round, 'cpu']];
    return [
      [{ ...round, right: waitLeft }, 'cpu'],
      [{ ...round, left: waitLeft }, 'timer'],
    ];
  });
}

/** Leads from the line's row, around the listing, to a bracket over what the line does. */
function traceLead(source: Box, { left, top, right, bottom }: Box, x: number): string {
  return `M${source.right} ${middleY(source)}H${x}V${top}H${right}V${bottom}V${top}H${left}V${bottom}`;
}

/** Writes the call's time under the lanes, and says so if the picture is not exactly as recorded. */
function drawNotes(
  { diagnosis: { idles } }: ProfileStory,
  line: LineStory,
  isRough: boolean,
  row: Box,
  { typesetter, words }: LayoutKit,
): Mark[] {
  // The film of a slow copy gives one share, which is the copy's.
  const tellsIdling = (idles === 'often' || idles === 'mostly') && line.key !== 'copy';
  const text = line.say(({ profile }) => profile.line[tellsIdling ? 'idle' : 'total']);
  const summary = typesetter.line(text, STYLE.plainLabel, row);
  const marks: Mark[] = [{ label: summary, color: 'text', enters: ['verdict'] }];
  if (!isRough && !line.slowLoop) return marks;
  const caveats = [...(isRough ? [words.labels.placedRoughly] : []), words.profile.line.labels.sketch];
  const caveat = typesetter.firstFitting(
    caveats,
    STYLE.note,
    { ...row, left: getLabelBox(summary).right + 24 },
    'end',
  );
  return caveat ? [...marks, { label: caveat, color: 'faint', enters: ['verdict'] }] : marks;
}

/** A low lane has no room for a label. */
const fitBarLabel = (box: Box | undefined, texts: string[], kit: LayoutKit) =>
  box && boxHeight(box) >= MIN_LABELLED_HEIGHT ? fitCenteredLabel(box, texts, kit) : undefined;

/**
 * `room` starts at the listing's lower edge, and `source` is the costly line's row. The cue `play` runs the call
 * from left to right.
 */
export function drawLanes(
  profile: ProfileStory,
  line: LineStory,
  source: Box,
  room: Box,
  kit: LayoutKit,
): Mark[] {
  const { typesetter, words } = kit;
  const { slowLoop, why } = line;
  const call = mergeStreams(profile.call);
  const [work] = call.streams;
  const { cpu: stretches, isOwnWork, isRough } = findLineStretches(profile, call, line);
  const spareHeight = Math.max(0, boxHeight(room) - HEAD_HEIGHT - MAX_LANES_HEIGHT - NOTE_HEIGHT);
  const top = room.top + HEAD_HEIGHT + spareHeight / 2;
  const bottom = room.bottom - NOTE_HEIGHT - spareHeight / 2;
  const lanes = layOutLanes({ ...room, top, bottom }, 1, why === 'gpu' ? 0.22 : 0.08, kit);
  const [cpuLane, gpuLane] = lanes;
  const axis = fitTimeAxis(cpuLane, call.end);

  const findTurn = (x: number) => 0.9 * Math.min(1, (x - axis.origin) / (axis.scale * call.end) || 0);
  function drawBar(wanted: Box, color: ColorName, strength = 1): Mark {
    const box = widenToHairline(wanted);
    const enters: CueRange = ['play', findTurn(box.left), findTurn(box.left) + 0.02];
    const grows: CueRange = ['play', findTurn(box.left), findTurn(box.right) + 0.02];
    return {
      box: { ...box, right: box.left },
      moves: [[grows, box]],
      isSteady: true,
      color,
      strength,
      enters,
      radius: 6,
    };
  }
  const placeWork = (spans: GpuSpan[]) =>
    mergeAdjacentWork(groupThinWork(spans, axis.scale), axis.scale).map(({ from, to }) =>
      getSpanBox(gpuLane, axis, from, to),
    );
  const ownCpu = stretches.map((stretch) => getSpanBox(cpuLane, axis, ...stretch));
  const ownGpu = placeWork(work.filter(isOwnWork));
  const copies = line.key === 'copy' ? placeWork(work.filter(({ kind }) => kind === 'copy')) : [];
  const cpuColor = why === 'waits' ? 'timer' : 'cpu';
  const ownBars = ownCpu.flatMap((box): [Box, ColorName][] =>
    slowLoop ? splitIntoRounds(box, slowLoop.rounds, line.key === 'waitingRounds') : [[box, cpuColor]],
  );

  const lit = why === 'gpu' ? ownGpu : ownCpu;
  const litColor = why === 'gpu' ? 'gpu' : cpuColor;
  const widest = slowLoop ? undefined : greatest(lit, boxWidth);
  const names = [
    ...(line.inside && why !== 'gpu' ? [formatCalledName(line.inside)] : []),
    words.labels.thisLine,
  ];
  const name = fitBarLabel(widest, names, kit);
  const pause = getSpanBox(gpuLane, axis, ...findLongestPause(work, call.end));
  const idle = fitBarLabel(pause, [words.labels.idle], kit);

  const noteRow = { ...room, left: cpuLane.track.left, top: bottom + 6, bottom: bottom + NOTE_HEIGHT };

  const marks: Mark[] = [];
  const [first, last] = [lit[0], lit.at(-1)];
  if (first && last) {
    const { track } = why === 'gpu' ? gpuLane : cpuLane;
    const bracket = {
      left: first.left,
      right: widenToHairline(last).right,
      top: track.top - BRACKET_HEIGHT,
      bottom: track.top - 3,
    };
    marks.push({
      d: traceLead(source, bracket, room.right + LEAD_OFFSET),
      color: litColor,
      enters: ['beam'],
    });
  }
  if (slowLoop && slowLoop.start.id !== line.id && slowLoop.share >= line.share) {
    const text = fillValue(words.profile.line.labels.wholeLoop, formatWholePercent(slowLoop.share));
    const row = { ...room, top: top - HEAD_HEIGHT + 2, bottom: top - BRACKET_HEIGHT - 4 };
    marks.push({
      label: typesetter.line(text, STYLE.smallLabel, row, 'end'),
      color: 'cpu',
      enters: ['verdict'],
    });
  }
  marks.push(
    ...lanes.flatMap(({ track, names: labels, color }): Mark[] => [
      { box: track, color: 'panel', radius: 16 },
      ...labels.map((label) => ({ label, color })),
    ]),
    drawBar(getSpanBox(cpuLane, axis, 0, call.returned), 'cpu', DIM),
    ...placeWork(work.filter((span) => !isOwnWork(span))).map((box) => drawBar(box, 'gpu', DIM + 0.1)),
    ...ownBars.map(([box, color]) => drawBar(box, color)),
    ...ownGpu.map((box) => drawBar(box, 'gpu')),
    ...copies.map((box) => drawBar(box, 'queue')),
    ...drawNotes(profile, line, isRough, noteRow, kit),
  );
  if (name) marks.push({ label: name, color: litColor, isOnFill: true, enters: ['verdict'] });
  const copy = fitBarLabel(greatest(copies, boxWidth), [words.evidence.copy], kit);
  if (copy) marks.push({ label: copy, color: 'queue', isOnFill: true, enters: ['verdict'] });
  if (idle) marks.push({ label: idle, color: 'gpu', enters: ['verdict'] });
  return marks;
}
