// The detailed timeline of one call: the CPU's and the GPU's bars, links from the launches to their work, the
// kernels' names, and notes such as "idle" in the empty places.
import { distinct } from '../../common/collections';
import { type ColorName, pickTextColor, tint } from '../colors';
import { type Box, boxWidth, inset, HAIRLINE, progressBetween } from '../geometry';
import type { Lanes } from '../lanes';
import type { LayoutKit } from '../layout-kit';
import { RectBatch, Stroke } from '../shapes';
import { useTheme } from '../theme';
import { STYLE } from '../typography/faces';
import { Text } from '../typography/text';
import { getLabelBox, type Label } from '../typography/typesetter';
import { type Bar, Bars, fadeInAfterPlayhead, fitCenteredLabel, layOutCpuBars, layOutGpuBars } from './bars';
import { getSpanBox, type TimeAxis, timeToX } from './time-axis';
import { type DrawnCall, findLongestPause, type GpuSpan, hasKnownTimes } from './drawn-call';
import { getLinkY, isLinkCrossing, type LaunchLink, linkToPath } from './launch-link';
import { groupThinWork, MIN_VISIBLE_PAUSE } from './merge-spans';

interface Note {
  label: Label;
  color: ColorName;
  /** The note appears as the playhead passes this, instead of once it has passed the whole text. */
  fromX?: number;
}

export interface CallTimeline {
  bars: Bar[];
  links: LaunchLink[];
  /** Thin marks on the CPU's lane where the links start. A call with few launches has none. */
  ticks: Box[];
  /** Thin lines that separate kernels which run back to back, and so share one bar. */
  seams: Box[];
  /** The names of the kernels that are wide enough to hold them. */
  names: Label[];
  notes: Note[];
}

/** Links that are fewer pixels apart than this blur into a wall on a phone. */
const MIN_LINK_SPACING = 13;
/** From this many visible launches on, each is drawn as a tick on a dim bar. */
const MIN_TICKS = 6;
/** Links that slant by more than this share of the lane's width show that work queues up. */
const QUEUE_SLANT_SHARE = 0.15;

/** Picks the spans that get a link: every wide one, and as many of the narrow ones as have room. */
function pickLinkedSpans(spans: GpuSpan[], scale: number): GpuSpan[] {
  const picked: GpuSpan[] = [];
  for (const span of spans.filter(hasKnownTimes)) {
    const previous = picked.at(-1);
    const isWide = (span.to - span.from) * scale >= 3 * MIN_LINK_SPACING;
    if (!previous || isWide || (span.from - previous.from) * scale >= MIN_LINK_SPACING) picked.push(span);
  }
  return picked;
}

/** Lays out each span of GPU work that gets a link, together with that link. */
function layOutLinkedWork(call: DrawnCall, lanes: Lanes, axis: TimeAxis, kit: LayoutKit) {
  const fromY = getSpanBox(lanes[0], axis, 0, 0).bottom;
  return call.streams.flatMap((stream, index) => {
    const spans = groupThinWork(stream, axis.scale);
    return pickLinkedSpans(spans, axis.scale).map((span) => {
      const box = getSpanBox(lanes[index + 1] ?? lanes[1], axis, span.from, span.to);
      const previous = spans[spans.indexOf(span) - 1];
      const toX = box.left + HAIRLINE / 2;
      const fromX = Math.min(toX, timeToX(axis, span.launched) + HAIRLINE / 2);
      return {
        box,
        name: span.kind === 'copy' ? kit.words.labels.copy : span.name,
        link: { fromX, fromY, toX, toY: box.top },
        touchesPrevious: previous !== undefined && (span.from - previous.to) * axis.scale < MIN_VISIBLE_PAUSE,
      };
    });
  });
}

/**
 * Notes where the CPU is free, where the GPU is idle, and that work queues up. A note that a link crosses is
 * dropped.
 */
function layOutNotes(
  call: DrawnCall,
  lanes: Lanes,
  axis: TimeAxis,
  links: LaunchLink[],
  kit: LayoutKit,
): Note[] {
  const { typesetter } = kit;
  const { labels } = kit.words;
  const [cpu, gpu] = lanes;
  const [timedStream] = call.streams;
  const notes: Note[] = [];
  function addNote(label: Label | undefined, color: ColorName): void {
    if (!label) return;
    const clearance = inset(getLabelBox(label), -8);
    if (!links.some((link) => isLinkCrossing(link, clearance))) notes.push({ label, color });
  }

  const afterCall = inset(getSpanBox(cpu, axis, call.returned, call.end), 24, 0);
  addNote(typesetter.firstFitting([labels.free, labels.freeShort], STYLE.label, afterCall), 'cpu');

  const idleText = call.streams.length > 1 && timedStream.length === 0 ? labels.emptyStream : labels.idle;
  if (timedStream.every(hasKnownTimes)) {
    const pause = getSpanBox(gpu, axis, ...findLongestPause(timedStream, call.end));
    addNote(fitCenteredLabel(pause, [idleText], kit), 'gpu');
  }

  const slantedLinks = links.filter(
    ({ fromX, toX }) => toX - fromX > boxWidth(cpu.track) * QUEUE_SLANT_SHARE,
  );
  const belowCpu = { ...inset(cpu.track, 30, 0), top: cpu.track.bottom + 24, bottom: cpu.track.bottom + 84 };
  if (slantedLinks.length > 1 && belowCpu.bottom < gpu.track.top) {
    addNote(typesetter.line(labels.queue, STYLE.label, belowCpu, 'end'), 'accent');
  }
  return notes;
}

/** Lays out the CPU's lane. If there are many launches, their bars turn dim and each launch becomes a tick. */
function layOutCpuLane(call: DrawnCall, lanes: Lanes, axis: TimeAxis, links: LaunchLink[], kit: LayoutKit) {
  const bars = layOutCpuBars(call, lanes, axis, kit);
  const launchXs = distinct(links.map(({ fromX }) => Math.round(fromX)));
  if (launchXs.length < MIN_TICKS) return { bars, ticks: [] };

  const labelledBars = bars.filter((bar) => bar.measures !== 'launch' && bar.label);
  const isOnLabelledBar = (x: number) =>
    labelledBars.some(({ box }) => x > box.left + 6 && x < box.right - 6);
  const row = getSpanBox(lanes[0], axis, 0, 0);
  return {
    bars: bars.map((bar): Bar =>
      bar.measures === 'launch' ? { ...bar, look: 'dim', label: undefined } : bar,
    ),
    ticks: launchXs
      .filter((x) => !isOnLabelledBar(x))
      .map((x) => ({ ...row, left: x - HAIRLINE / 2, right: x + HAIRLINE / 2 })),
  };
}

/** `spanTexts` are the possible labels of the GPU's bar, if the recording does not say when each kernel ran. */
export function layOutCallTimeline(
  call: DrawnCall,
  lanes: Lanes,
  axis: TimeAxis,
  spanTexts: string[],
  kit: LayoutKit,
): CallTimeline {
  const linkedWork = layOutLinkedWork(call, lanes, axis, kit);
  const links = linkedWork.map((work) => work.link);
  const cpu = layOutCpuLane(call, lanes, axis, links, kit);
  return {
    bars: [...cpu.bars, ...layOutGpuBars(call, lanes, axis, links.length > 0 ? [] : spanTexts, kit)],
    links,
    ticks: cpu.ticks,
    seams: linkedWork
      .filter((work) => work.touchesPrevious)
      .map(({ box }) => ({ ...box, left: box.left - 1, right: box.left + 2 })),
    names: linkedWork.flatMap(({ box, name }) => fitCenteredLabel(box, name ? [name] : [], kit) ?? []),
    notes: layOutNotes(call, lanes, axis, links, kit),
  };
}

/** Draws links as far as the playhead at `nowX`, in a gradient from the CPU's colour to the GPU's. */
function LaunchLinks({ links, nowX }: { links: LaunchLink[]; nowX: number }) {
  const { cpu, accent, gpu } = useTheme();
  if (!links[0]) return null;
  const top = links[0].fromY;
  const bottom = Math.max(...links.map((link) => link.toY));
  const id = `threads-${Math.round(top)}`;
  const isClipped = links.some((link) => link.toX > nowX);
  return (
    <g data-part="threads" clipPath={isClipped ? `url(#${id}-past)` : undefined}>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x1={0} x2={0} y1={top} y2={bottom}>
        <stop offset={0.08} stopColor={cpu} />
        <stop offset={0.5} stopColor={accent} />
        <stop offset={0.92} stopColor={gpu} />
      </linearGradient>
      {isClipped && (
        <clipPath id={`${id}-past`}>
          <rect y={top} width={Math.max(0, nowX)} height={bottom - top} />
        </clipPath>
      )}
      {links.map((link, index) => (
        <Stroke
          key={index}
          d={linkToPath(link)}
          color={`url(#${id})`}
          width={links.length > 24 ? 2.5 : 4}
          strokeLinecap="butt"
        />
      ))}
    </g>
  );
}

/** Draws a call as far as the playhead at `nowX`. */
export function CallTimeline({ scene, nowX }: { scene: CallTimeline; nowX: number }) {
  const theme = useTheme();
  const hasStarted = (box: Box) => box.left <= nowX;
  return (
    <>
      <LaunchLinks links={scene.links} nowX={nowX} />
      <Bars bars={scene.bars} nowX={nowX} />
      <RectBatch boxes={scene.ticks.filter(hasStarted)} color={theme.cpu} />
      <RectBatch boxes={scene.seams.filter(hasStarted)} color={tint(theme.gpu, 0.45, theme.panel)} />
      {scene.names.map((label) => (
        <Text
          key={`${label.x} ${label.y}`}
          label={label}
          color={pickTextColor(theme.gpu)}
          opacity={fadeInAfterPlayhead(label, nowX)}
        />
      ))}
      {scene.notes.map(({ label, color, fromX }) => (
        <Text
          key={label.text}
          label={label}
          color={theme[color]}
          opacity={fromX ? progressBetween(nowX, fromX, fromX + 40) : fadeInAfterPlayhead(label, nowX)}
        />
      ))}
    </>
  );
}

/** Draws a dot wherever the playhead crosses a link. Each dot is work that waits in the queue at that moment. */
export function QueueDots({ links, nowX }: { links: LaunchLink[]; nowX: number }) {
  const { queue } = useTheme();
  return links
    .filter(({ fromX, toX }) => fromX < nowX && nowX < toX)
    .map((link, index) => <circle key={index} cx={nowX} cy={getLinkY(link, nowX)} r={8} fill={queue} />);
}
