// The scene for a GPU that takes turns with whatever feeds it: a DataLoader, a copy, or Python code that
// waits for each result. A few rounds are drawn to this recording's proportions. Then the same blocks slide
// together, until the feeder and the GPU work at the same time. Its texts are under `why.turns` in the words.
import { range } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { CueRange, Mark } from '../../../parts/drawing';
import { type Box, boxHeight, splitIntoGrid } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { CauseStory } from '../../../story/cause';
import type { ProfileStory } from '../../../story/profile';
import type { Words } from '../../../words';
import { formatCounted } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { Illustration } from '../../scenes/illustration';
import {
  type CoverFigure,
  CURE_CUES,
  drawBlockLabel,
  drawCureHeading,
  drawFaultHeading,
  drawGapLabel,
  drawLane,
  placeOnTrack,
  planSlide,
  splitIntoRows,
} from './lane-marks';
import { drawFunnelCover, drawRingCover } from './overlap-covers';

/** For each kind of feeder: how many rounds are drawn, and on how many lanes it runs before and after the cure. */
const FEEDERS = {
  loader: { rounds: 3, lanes: 1, curedLanes: 8, color: 'queue' },
  'loader-workers': { rounds: 4, lanes: 2, curedLanes: 4, color: 'queue' },
  loop: { rounds: 4, lanes: 1, curedLanes: 1, color: 'cpu' },
  copy: { rounds: 3, lanes: 1, curedLanes: 1, color: 'queue' },
  readback: { rounds: 3, lanes: 1, curedLanes: 1, color: 'cpu' },
} as const;
const MAX_CURED_ROUNDS = 40;

type FeederKind = keyof typeof FEEDERS;

/** A part of the call's time. */
interface TimePart extends CoverFigure {
  ms: number;
}

/** The call's time in parts that add up to it. Only a call that is held up by a copy has `copying`. */
interface CallParts {
  copying?: TimePart;
  busy: TimePart;
  idle: TimePart;
}

/** The geometry of the scene. Its times are in rounds: a round is as long as the recorded call. */
interface Plan {
  kind: FeederKind;
  rows: ReturnType<typeof layOutRows>;
  feederName: string;
  /** The length of the whole track. */
  end: number;
  feederLength: number;
  /** The GPU's block starts this long after the feeder's. */
  gpuDelay: number;
  gpuLength: number;
}

function findFeederKind({ finding }: CauseStory): FeederKind | undefined {
  // These two cures drop the feeder's work, and do not overlap it with the GPU's.
  if (!finding.cure || ['keep-weights', 'keep-workers'].includes(finding.cure.code)) return undefined;
  if (finding.code === 'gpu-idle')
    return (['loader', 'loader-workers', 'loop'] as const).find((kind) => kind === finding.reason);
  if (finding.code !== 'hidden-sync' || !finding.computingMs) return undefined;
  if (finding.kind === 'pageable-copy') return finding.copyingMs ? 'copy' : undefined;
  return finding.kind === 'readback' ? 'readback' : undefined;
}

/** These feeders spend the rest of each round in a wait for the GPU's result. */
const isWaitingFeeder = (kind: FeederKind) => kind === 'loop' || kind === 'readback';

function splitCallTime({ finding, profile }: CauseStory, kind: FeederKind, words: Words): CallParts {
  const { labels } = words.why.turns;
  const { busyMs, idleMs } = profile.breakdown;
  const buildPart = (name: string, ms: number, color: ColorName) => ({
    name,
    ms,
    color,
    time: profile.formatTime(ms),
  });
  if (kind !== 'copy' || finding.code !== 'hidden-sync')
    return { busy: buildPart(labels.busy, busyMs, 'gpu'), idle: buildPart(labels.idle, idleMs, 'timer') };
  return {
    copying: buildPart(words.why.turns.copy.labels.block, finding.copyingMs, FEEDERS.copy.color),
    busy: buildPart(labels.computing, finding.computingMs, 'gpu'),
    idle: buildPart(labels.pauses, idleMs, 'timer'),
  };
}

/** A cured recording shows the GPU's new pace but not how the feeder keeps up, so the feeder then gets no lane. */
function layOutRows(stage: Box, kind: FeederKind, isMeasured: boolean) {
  const { lanes, curedLanes } = FEEDERS[kind];
  const curedFeederWeight = curedLanes > 1 ? 128 : 72;
  return splitIntoRows(stage, {
    heading: 58,
    feeder: 80 + 36 * (lanes - 1),
    laneGap: 12,
    gpu: 80,
    figures: 58,
    gap: 20,
    curedHeading: 58,
    curedFeeder: isMeasured ? 0 : curedFeederWeight,
    curedLaneGap: 12,
    curedGpu: 72,
    note: 42,
  });
}

function planScene({ profile, cured }: CauseStory, kind: FeederKind, parts: CallParts, kit: LayoutKit): Plan {
  const { totalMs, busyMs, cpu } = profile.breakdown;
  const { rounds, lanes } = FEEDERS[kind];
  const gpuLength = parts.busy.ms / totalMs;
  const gpuDelay = lanes - gpuLength;
  let feederLength = gpuDelay;
  if (parts.copying) feederLength = parts.copying.ms / totalMs;
  else if (isWaitingFeeder(kind)) feederLength = 1 - (cpu?.waitMs ?? busyMs) / totalMs;
  return {
    kind,
    rows: layOutRows(kit.layout.stage, kind, Boolean(cured)),
    feederName: parts.copying?.name ?? 'CPU',
    end: rounds + lanes - 1,
    feederLength,
    gpuDelay,
    gpuLength,
  };
}

const placeBlock = ({ end }: Plan, row: Box, start: number, length: number) =>
  placeOnTrack(row, start / end, (start + length) / end);

/** A feeder with several workers has a thin lane for each, and they take the rounds in turn. */
function pickWorkerLane(row: Box, laneCount: number, round: number): Box {
  return splitIntoGrid(row, 1, laneCount, laneCount > 4 ? 3 : 5)[round % laneCount] ?? row;
}

/** Draws one round: the feeder's block, its wait if it has one, the GPU's block, and the GPU's pause before that. */
function drawRound(plan: Plan, round: number, kit: LayoutKit): Mark[] {
  const { kind, rows, end, feederLength, gpuDelay, gpuLength } = plan;
  const { lanes, color: feederColor } = FEEDERS[kind];
  const texts = kit.words.why.turns;
  const during = (from: number, to: number): CueRange => ['run', from / end, to / end];
  function drawGrowingBlock(row: Box, start: number, length: number, text: string, color: ColorName): Mark[] {
    const box = placeBlock(plan, row, start, length);
    return [
      { box: { ...box, right: box.left }, moves: [[during(start, start + length), box]], color, radius: 6 },
      ...drawBlockLabel(box, [text, color], kit, during(start + length * 0.8, start + length)),
    ];
  }

  const gpuStart = round + gpuDelay;
  const pause = placeBlock(plan, rows.gpu, gpuStart + gpuLength - 1, 1 - gpuLength);
  const feederLane = pickWorkerLane(rows.feeder, lanes, round);
  return [
    ...drawGrowingBlock(feederLane, round, feederLength, texts[kind].labels.block, feederColor),
    ...(isWaitingFeeder(kind)
      ? drawGrowingBlock(rows.feeder, round + feederLength, 1 - feederLength, texts.labels.waits, 'timer')
      : []),
    ...drawGrowingBlock(rows.gpu, gpuStart, gpuLength, texts.labels.works, 'gpu'),
    ...drawGapLabel(pause, [texts.labels.waits, 'timer'], kit, during(gpuStart - 0.1, gpuStart)),
  ];
}

function drawCallParts({ copying, busy, idle }: CallParts, row: Box, { typesetter }: LayoutKit): Mark[] {
  const parts = copying ? [copying, busy, idle] : [idle, busy];
  const cells = splitIntoGrid(row, parts.length, 1, 16);
  return parts.map(({ name, time, color }, index) => {
    const align = index === 0 ? 'start' : index === parts.length - 1 ? 'end' : 'middle';
    const label = typesetter.line(`${name} ${time}`, STYLE.smallLabel, cells[index] ?? row, align);
    return { label, color, enters: ['run', 0.8, 1] };
  });
}

function drawFault(plan: Plan, parts: CallParts, profile: ProfileStory, kit: LayoutKit): Mark[] {
  const { kind, rows } = plan;
  const { rounds, color } = FEEDERS[kind];
  const texts = kit.words.why.turns;
  const titleColor = isWaitingFeeder(kind) ? 'timer' : color;
  const callTime = fillValue(texts.labels[profile.callNoun], profile.formatTime(profile.breakdown.totalMs));
  return [
    ...drawFaultHeading(rows.heading, [texts[kind].labels.now, titleColor], callTime, kit),
    ...drawLane(rows.feeder, [plan.feederName, color], kit),
    ...drawLane(rows.gpu, ['GPU', 'gpu'], kit),
    ...range(rounds).flatMap((round) => drawRound(plan, round, kit)),
    ...drawCallParts(parts, rows.figures, kit),
  ];
}

/** Returns how far apart the GPU's blocks start after the cure. It is a sketch, unless a pair has measured it. */
function computeCuredPitch(
  { kind, end, gpuLength, feederLength }: Plan,
  { profile, cured }: CauseStory,
): number {
  const measured = cured && cured.breakdown.totalMs / profile.breakdown.totalMs;
  if (kind === 'loop') return measured ?? gpuLength;
  // With overlap, the slower of the two sets the pace. Twice as many workers feed twice as fast.
  const feederPitch = kind === 'loader-workers' ? 1 / 2 : feederLength / FEEDERS[kind].curedLanes;
  return Math.max(measured ?? Math.max(gpuLength, feederPitch), end / MAX_CURED_ROUNDS);
}

/** The blocks of the feeder or of the GPU after the cure. The first begins at `start`, and the rest `pitch` apart. */
interface CuredBlocks {
  owner: 'feeder' | 'gpu';
  start: number;
  length: number;
  pitch: number;
}

function drawCuredBlocks(plan: Plan, { owner, start, length, pitch }: CuredBlocks, kit: LayoutKit): Mark[] {
  const { kind, rows, end } = plan;
  const { rounds, curedLanes } = FEEDERS[kind];
  const texts = kit.words.why.turns;
  const isGpu = owner === 'gpu';
  const color = isGpu ? 'gpu' : FEEDERS[kind].color;
  const text = isGpu ? texts.labels.works : texts[kind].labels.block;
  // A loop's rounds are parts of one call, so they merge into one block. Other rounds go on to the track's
  // end, where a last block is drawn only if enough of it shows.
  const isMerged = kind === 'loop';
  const count = isMerged ? rounds : Math.ceil((end - start) / pitch - (isGpu ? 0.02 : 0.3));

  return range(count).flatMap((round): Mark[] => {
    const row = isGpu ? rows.curedGpu : pickWorkerLane(rows.curedFeeder, curedLanes, round);
    const repeated = placeBlock(plan, row, start + round, length);
    const finalStart = start + round * pitch;
    const final =
      isMerged && isGpu
        ? placeBlock(plan, row, start, rounds * pitch)
        : placeBlock(plan, row, finalStart, Math.min(length, end - finalStart));
    const motion = planSlide(round < rounds, repeated, final, row.right);
    const hasLabel = !isMerged || round === count - 1;
    return [
      { ...motion, color, radius: Math.min(6, boxHeight(final) / 3) },
      ...(hasLabel ? drawBlockLabel(final, [text, color], kit, ['slide', 0.9, 1]) : []),
    ];
  });
}

/** The advised cure is a sketch, in which the feeder runs ahead of the GPU. */
function drawAdvisedCure(plan: Plan, pitch: number, kit: LayoutKit): Mark[] {
  const { kind, rows, feederLength, gpuDelay, gpuLength } = plan;
  const texts = kit.words.why.turns;
  // A loop's blocks become one. A CPU that no longer reads results back runs with no pause. Others keep the GPU's pace.
  const feederPitch = kind === 'loop' ? 0 : kind === 'readback' ? feederLength : pitch;
  return [
    ...drawLane(rows.curedFeeder, [plan.feederName, FEEDERS[kind].color], kit, ['repeat']),
    ...drawLane(rows.curedGpu, ['GPU', 'gpu'], kit, ['repeat']),
    ...drawCuredBlocks(plan, { owner: 'feeder', start: 0, length: feederLength, pitch: feederPitch }, kit),
    ...drawCuredBlocks(
      plan,
      { owner: 'gpu', start: gpuDelay, length: Math.min(gpuLength, pitch), pitch },
      kit,
    ),
    ...drawCureHeading(rows.curedHeading, texts[kind].labels.cure, texts.labels.estimate, kit),
  ];
}

function drawMeasuredCure(
  plan: Plan,
  pitch: number,
  profile: ProfileStory,
  cured: ProfileStory,
  kit: LayoutKit,
): Mark[] {
  const { kind, rows } = plan;
  const { labels } = kit.words.why.turns;
  // The cured call's busy time includes its copies, and a loop's blocks merge, so those two keep their old length.
  const keepsLength = kind === 'copy' || kind === 'loop';
  const length = keepsLength ? plan.gpuLength : cured.breakdown.busyMs / profile.breakdown.totalMs;
  const callTime = fillValue(labels[profile.callNoun], profile.formatTime(cured.breakdown.totalMs));
  return [
    ...drawLane(rows.curedGpu, ['GPU', 'gpu'], kit, ['repeat']),
    ...drawCuredBlocks(plan, { owner: 'gpu', start: 0, length: Math.min(length, pitch), pitch }, kit),
    ...drawCureHeading(rows.curedHeading, labels.cured, callTime, kit),
  ];
}

export function illustrateOverlap(cause: CauseStory, kit: LayoutKit): Illustration | undefined {
  const kind = findFeederKind(cause);
  if (!kind) return undefined;
  const { finding, profile, cured } = cause;
  const { typesetter, words } = kit;
  const parts = splitCallTime(cause, kind, words);
  const plan = planScene(cause, kind, parts, kit);
  const pitch = computeCuredPitch(plan, cause);
  const lost = parts.copying ?? parts.idle;
  const { labels } = words.why.turns;
  const note = profile.callNoun === 'step' ? labels.stepNote : labels.note;
  const waitCount = 'waits' in finding ? finding.waits : undefined;
  return {
    cues: { run: [0.6, 2.4], ...CURE_CUES },
    marks: [
      ...drawFault(plan, parts, profile, kit),
      ...(cured ? drawMeasuredCure(plan, pitch, profile, cured, kit) : drawAdvisedCure(plan, pitch, kit)),
      {
        label: typesetter.line(note, STYLE.note, plan.rows.note, 'end'),
        color: 'faint',
      },
    ],
    coverMarks:
      kind === 'loader' || kind === 'loader-workers'
        ? drawFunnelCover(words.why.turns[kind].labels.neck, parts.idle, kit)
        : drawRingCover(lost, parts.busy, lost.ms / (lost.ms + parts.busy.ms), kit),
    pickTexts: (texts) => texts.why.turns[kind],
    say: kit.sayWith({
      ...profile.figures,
      times: waitCount ? formatCounted(waitCount, 'times', words) : undefined,
    }),
  };
}
