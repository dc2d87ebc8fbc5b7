// The scene for a call that is bound by its launches. The view zooms in until each launch stands beside its
// far shorter kernel. Then the kernels slide together, as a CUDA graph or a fused optimizer runs them. Its
// texts are under `why.launch` in the words.
import { range } from 'd3-array';
import { formatDuration, roundToDigits } from '../../../common/units';
import type { ColorName } from '../../../parts/colors';
import { type CueRange, type Mark, stagger } from '../../../parts/drawing';
import { type Box, sliceLeft, splitIntoGrid } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { CauseStory } from '../../../story/cause';
import type { ProfileStory } from '../../../story/profile';
import type { Words } from '../../../words';
import { formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { Illustration } from '../../scenes/illustration';
import {
  type CoverFigure,
  CURE_CUES,
  drawBlockLabel,
  drawCoverFigure,
  drawCureHeading,
  drawFaultHeading,
  drawGapLabel,
  drawLane,
  invertEaseInOut,
  placeOnTrack,
  planSlide,
  splitIntoRows,
} from './lane-marks';

const CUES = { run: [0.6, 1], zoom: [1.2, 2.2], name: [2.2, 2.5], ...CURE_CUES } as const;

const LAUNCHES_IN_CLOSE_UP = 4;
const MAX_LAUNCHES_BEFORE_ZOOM = 48;
const MAX_CURED_KERNELS = 80;
const ROW_WEIGHTS = {
  heading: 58,
  cpu: 92,
  links: 44,
  gpu: 92,
  kernelTime: 58,
  gap: 22,
  curedHeading: 58,
  curedCpu: 52,
  curedGap: 14,
  curedGpu: 92,
  note: 46,
};

/** How many launches a call makes, and the mean time of one launch and of one kernel. */
interface MeanLaunch {
  count: number;
  launchMs: number;
  kernelMs: number;
}

/** The close-up of a few launches. The two lengths are shares of the track. */
interface CloseUp extends MeanLaunch {
  rows: Record<keyof typeof ROW_WEIGHTS, Box>;
  launchLength: number;
  kernelLength: number;
}

const formatBriefly = (ms: number, words: Words) => formatDuration(roundToDigits(ms, 2), words.notation);

function planCloseUp(mean: MeanLaunch, stage: Box): CloseUp {
  const { launchMs, kernelMs } = mean;
  const launchLength = launchMs / (LAUNCHES_IN_CLOSE_UP * launchMs + kernelMs);
  const kernelLength = (launchLength * kernelMs) / launchMs;
  return { ...mean, rows: splitIntoRows(stage, ROW_WEIGHTS), launchLength, kernelLength };
}

/** Launches follow each other with no pause. A `scale` below 1 gives the place before the zoom. */
function placeLaunch({ launchLength }: CloseUp, row: Box, index: number, scale = 1): Box {
  return placeOnTrack(row, index * launchLength * scale, (index + 1) * launchLength * scale);
}

/** A kernel starts as its launch ends. */
function placeKernel({ launchLength, kernelLength }: CloseUp, row: Box, index: number, scale = 1): Box {
  const start = (index + 1) * launchLength;
  return placeOnTrack(row, start * scale, (start + kernelLength) * scale);
}

/** Many thin blocks fill the lane. The zoom widens them, and all but the first few fade as they leave the track. */
function drawZoomingBlocks(closeUp: CloseUp, place: typeof placeLaunch, row: Box, color: ColorName): Mark[] {
  const count = Math.min(closeUp.count, MAX_LAUNCHES_BEFORE_ZOOM);
  const scaleBeforeZoom = 1 / (count * closeUp.launchLength + closeUp.kernelLength);
  return range(count).map((index) => {
    const box = place(closeUp, row, index, scaleBeforeZoom);
    const zoomed = place(closeUp, row, index);
    const leavesTrackAt = invertEaseInOut((row.right - box.right) / (zoomed.right - box.right));
    const leaves: CueRange | undefined =
      index < LAUNCHES_IN_CLOSE_UP
        ? undefined
        : ['zoom', Math.max(0, leavesTrackAt - 0.05), leavesTrackAt + 0.01];
    return { box, color, moves: [[['zoom'], zoomed]], enters: stagger('run', index, count, 0.1), leaves };
  });
}

/** In the close-up, each launch gets its time and a link to its kernel, and each pause of the GPU gets a label. */
function drawCloseUpLabels(closeUp: CloseUp, kit: LayoutKit): Mark[] {
  const { rows, launchMs } = closeUp;
  return range(LAUNCHES_IN_CLOSE_UP).flatMap((index): Mark[] => {
    const enters = stagger('name', index, LAUNCHES_IN_CLOSE_UP, 0.4);
    const { left, right } = placeKernel(closeUp, rows.gpu, index);
    const link = `M${left - 10} ${rows.links.top}L${(left + Math.min(right, left + 24)) / 2} ${rows.links.bottom - 4}`;
    const pause = { ...rows.gpu, left: placeKernel(closeUp, rows.gpu, index - 1).right, right: left };
    return [
      { d: link, color: 'cpu', enters },
      ...drawBlockLabel(
        placeLaunch(closeUp, rows.cpu, index),
        [formatBriefly(launchMs, kit.words), 'cpu'],
        kit,
        enters,
      ),
      ...(index > 0 ? drawGapLabel(pause, [kit.words.why.launch.labels.waits, 'timer'], kit, enters) : []),
    ];
  });
}

function drawFault(closeUp: CloseUp, profile: ProfileStory, kit: LayoutKit): Mark[] {
  const { rows, kernelMs } = closeUp;
  const { labels } = kit.words.why.launch;
  const callTime = fillValue(labels[profile.callNoun], profile.formatTime(profile.breakdown.totalMs));
  const kernelTime = fillValue(labels.kernel, formatBriefly(kernelMs, kit.words));
  const underKernel = { ...rows.kernelTime, left: placeKernel(closeUp, rows.gpu, 0).left };
  return [
    ...drawFaultHeading(rows.heading, [labels.launching, 'cpu'], callTime, kit),
    ...drawLane(rows.cpu, ['CPU', 'cpu'], kit),
    ...drawLane(rows.gpu, ['GPU', 'gpu'], kit),
    ...drawZoomingBlocks(closeUp, placeLaunch, rows.cpu, 'cpu'),
    ...drawZoomingBlocks(closeUp, placeKernel, rows.gpu, 'gpu'),
    ...drawCloseUpLabels(closeUp, kit),
    {
      label: kit.typesetter.line(kernelTime, STYLE.label, underKernel),
      color: 'gpu',
      enters: ['name', 0, 0.4],
    },
  ];
}

/** The kernels appear again on the cure's lane and slide together, until they start `pitch` apart. */
function drawCuredKernels(closeUp: CloseUp, pitch: number, isFused: boolean, isMeasured: boolean): Mark[] {
  const { rows, count, launchLength, kernelLength } = closeUp;
  const row = rows.curedGpu;
  const shownCount = Math.min(count, Math.ceil((1 - launchLength) / pitch - 0.1));
  return range(shownCount).map((index) => {
    const start = launchLength + index * pitch;
    const block = placeOnTrack(row, start, Math.min(1, start + Math.min(kernelLength, pitch)));
    // A fused update is one long kernel, so its pieces leave no seams.
    const final = isFused && !isMeasured ? { ...block, right: Math.min(row.right, block.right + 5) } : block;
    const motion = planSlide(
      index < LAUNCHES_IN_CLOSE_UP,
      placeKernel(closeUp, row, index),
      final,
      row.right,
    );
    return { ...motion, color: 'gpu', radius: isFused ? 0 : 6 };
  });
}

/** The cured call's few launches are spread evenly over its kernels. */
function drawCuredLaunches(closeUp: CloseUp, pitch: number, launchCount: number): Mark[] {
  const { rows, count, launchLength } = closeUp;
  if (launchCount === 0) return [];
  const spacing = Math.max(launchLength, (pitch * count) / launchCount);
  return range(Math.ceil((1 - launchLength) / spacing)).map((index) => ({
    box: placeLaunch(closeUp, rows.curedCpu, (index * spacing) / launchLength),
    color: 'cpu',
    enters: ['repeat'],
  }));
}

function drawCure(
  closeUp: CloseUp,
  { finding, profile, cured }: CauseStory,
  isFused: boolean,
  kit: LayoutKit,
): Mark[] {
  const { rows, count, launchMs, launchLength, kernelLength } = closeUp;
  const { labels } = kit.words.why.launch;
  const curedMs = cured?.breakdown.totalMs ?? finding.cure?.restMs;
  // The cured call's time sets how far apart its kernels start. With no such time, they touch.
  const pitch = Math.max(
    curedMs ? (launchLength * curedMs) / count / launchMs : kernelLength,
    1 / MAX_CURED_KERNELS,
  );

  // An advised cure makes one launch. A file with no timeline counts its kernels as launches, so a measured
  // cure's launches are drawn only if their number fell.
  let launchCount = 1;
  if (cured) launchCount = cured.call.launches < count ? cured.call.launches : 0;

  function chooseTitle(): string {
    if (!cured) return isFused ? labels.fused : labels.graph;
    return launchCount ? fillValue(labels.fewer, formatWholeNumber(launchCount, kit.words)) : labels.cured;
  }
  const callTime = curedMs
    ? fillValue(labels[profile.callNoun], (cured ? '' : '≈') + profile.formatTime(curedMs))
    : labels.estimate;
  const note = profile.isTrace ? labels.traceNote : labels.note;
  return [
    ...(launchCount ? drawLane(rows.curedCpu, ['CPU', 'cpu'], kit, ['repeat']) : []),
    ...drawLane(rows.curedGpu, ['GPU', 'gpu'], kit, ['repeat']),
    ...drawCuredLaunches(closeUp, pitch, launchCount),
    ...drawCuredKernels(closeUp, pitch, isFused, Boolean(cured)),
    ...drawCureHeading(rows.curedHeading, chooseTitle(), callTime, kit),
    { label: kit.typesetter.line(note, STYLE.note, rows.note, 'end'), color: 'faint' },
  ];
}

/** The cover shows one launch beside its kernel, to scale, and how many launches there are. */
function drawCover({ count, launchMs, kernelMs }: MeanLaunch, kit: LayoutKit): Mark[] {
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.launch;
  const { figures, blocks, below } = splitIntoRows(layout.cover.bars, {
    figures: 150,
    blocks: 130,
    below: 120,
  });
  const [launchFigure = figures, kernelFigure = figures] = splitIntoGrid(figures, 2, 1, 40);
  const launchEnd = sliceLeft(blocks, launchMs / (launchMs + kernelMs)).right;
  const countRoom = { ...below, top: below.top + 40, right: launchEnd };
  const launch: CoverFigure = { name: labels.oneLaunch, time: formatBriefly(launchMs, words), color: 'cpu' };
  const kernel: CoverFigure = { name: labels.oneKernel, time: formatBriefly(kernelMs, words), color: 'gpu' };
  return [
    ...drawCoverFigure(launch, launchFigure, 'start', kit),
    ...drawCoverFigure(kernel, kernelFigure, 'end', kit),
    { box: { ...blocks, right: launchEnd - 8 }, color: 'cpu' },
    { box: { ...blocks, left: Math.min(launchEnd, below.right - 5) }, color: 'gpu' },
    { d: `M${below.left + 3} ${below.top + 14}v18H${launchEnd - 11}v-18`, color: 'faint', width: 5 },
    {
      label: typesetter.line(`× ${formatWholeNumber(count, words)}`, STYLE.headline, countRoom, 'middle'),
      color: 'text',
    },
  ];
}

export function illustrateLaunches(cause: CauseStory, kit: LayoutKit): Illustration | undefined {
  const { finding, profile, cured } = cause;
  if (finding.code !== 'gpu-idle' || !('mean' in finding) || !finding.mean) return undefined;
  const { mean, reason } = finding;
  // The second half draws a cure, so there must be one: advised, or measured in the other recording.
  if (mean.count < LAUNCHES_IN_CLOSE_UP || !(finding.cure ?? cured)) return undefined;
  const closeUp = planCloseUp(mean, kit.layout.stage);
  return {
    cues: CUES,
    marks: [...drawFault(closeUp, profile, kit), ...drawCure(closeUp, cause, reason === 'optimizer', kit)],
    coverMarks: drawCover(mean, kit),
    pickTexts: (texts) => ({ title: texts.why.launch.title, ...texts.why.launch[reason] }),
    say: kit.sayWith({
      ...profile.figures,
      launches: formatWholeNumber(mean.count, kit.words),
      launch: formatBriefly(mean.launchMs, kit.words),
      kernel: formatBriefly(mean.kernelMs, kit.words),
    }),
  };
}
