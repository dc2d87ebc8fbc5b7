import { type ColorName, pickTextColor, tint } from '../colors';
import { type Box, inset, boxWidth } from '../geometry';
import type { LayoutKit } from '../layout-kit';
import type { Lanes } from '../lanes';
import { RectBatch, Stroke } from '../shapes';
import { useTheme } from '../theme';
import { STYLE } from '../typography/faces';
import { Text } from '../typography/text';
import { getLabelBox, type Label } from '../typography/typesetter';
import { groupThinWork, HAIRLINE } from './merge-spans';
import { type DrawnCall, hasKnownTimes, findLongestPause, type GpuSpan } from './drawn-call';
import {
  type Bar,
  Bars,
  getSpanBox,
  layOutCpuBars,
  layOutGpuBars,
  fitCenteredLabel,
  fadeInAfterPlayhead,
  type TimeAxis,
  timeToX,
} from './bars';
import { isLinkCrossing, getLinkY, linkToPath, type LaunchLink } from './launch-link';

/** A call in detail: its bars, and links from its launches to its work. */
export type CallTimeline = ReturnType<typeof layOutCallTimeline>;

/** Closer than this, links blur into a wall on a phone. */
const THREAD_PITCH = 13;
const MANY_LAUNCHES = 6;
/** Threads that slant by this share of the lane's width show a queue, and are labelled so. */
const QUEUE_LEAN = 0.15;

function spaced(blocks: GpuSpan[], scale: number): GpuSpan[] {
  let last = -Infinity;
  return blocks.filter(hasKnownTimes).filter(({ from, to }) => {
    const isWide = (to - from) * scale >= 3 * THREAD_PITCH;
    if (!isWide && (from - last) * scale < THREAD_PITCH) return false;
    last = from;
    return true;
  });
}

/** Words such as "idle", written in the empty parts of the picture. */
function notesOf(call: DrawnCall, lanes: Lanes, axis: TimeAxis, links: LaunchLink[], kit: LayoutKit) {
  const { labels } = kit.words;
  const [cpu, gpu] = lanes;
  const pause = getSpanBox(gpu, axis, ...findLongestPause(call.streams[0], call.end));
  const idle = call.streams.length > 1 && call.streams[0].length === 0 ? labels.emptyStream : labels.idle;
  const leans = links.filter(({ fromX, toX }) => toX - fromX > boxWidth(cpu.track) * QUEUE_LEAN);
  const afterCall = inset(getSpanBox(cpu, axis, call.returned, call.end), 24, 0);
  const corner = { ...inset(cpu.track, 30, 0), top: cpu.track.bottom + 24, bottom: cpu.track.bottom + 84 };

  const notes: [Label | undefined, ColorName][] = [
    [kit.typesetter.firstFitting([labels.free, labels.freeShort], STYLE.label, afterCall), 'cpu'],
    [call.streams[0].every(hasKnownTimes) ? fitCenteredLabel(pause, [idle], kit) : undefined, 'gpu'],
    [
      leans.length > 1 && corner.bottom < gpu.track.top
        ? kit.typesetter.line(labels.queue, STYLE.label, corner, 'end')
        : undefined,
      'accent',
    ],
  ];
  return notes.flatMap(([label, color]) =>
    label && !links.some((it) => isLinkCrossing(it, inset(getLabelBox(label), -8))) ? [{ label, color }] : [],
  );
}

/** `spanTexts` label the GPU's bar where the file does not say when its work ran. */
export function layOutCallTimeline(
  call: DrawnCall,
  lanes: Lanes,
  axis: TimeAxis,
  spanTexts: string[],
  kit: LayoutKit,
) {
  const cpuRow = getSpanBox(lanes[0], axis, 0, 0);
  const pieces = call.streams.flatMap((stream, index) => {
    const blocks = groupThinWork(stream, axis.scale);
    const shown = spaced(blocks, axis.scale);
    return shown.map((block) => {
      const box = getSpanBox(lanes[index + 1] ?? lanes[1], axis, block.from, block.to);
      const before = blocks[blocks.indexOf(block) - 1];
      const follows = before !== undefined && (block.from - before.to) * axis.scale < HAIRLINE * 0.75;
      const toX = box.left + HAIRLINE / 2;
      const fromX = Math.min(toX, timeToX(axis, block.launched) + HAIRLINE / 2);
      const name = block.kind === 'copy' ? kit.words.labels.copy : block.name;
      return { box, follows, name, thread: { fromX, fromY: cpuRow.bottom, toX, toY: box.top } };
    });
  });
  const links = pieces.map((it) => it.thread);
  const origins = [...new Set(links.map(({ fromX }) => Math.round(fromX)))];
  const hasTicks = origins.length >= MANY_LAUNCHES;
  const cpu = layOutCpuBars(call, lanes, axis, kit);
  const isOnALabel = (x: number) =>
    cpu.some((it) => it.measures !== 'launch' && it.label && x > it.box.left + 6 && x < it.box.right - 6);

  return {
    bars: [
      ...cpu.map((bar): Bar =>
        hasTicks && bar.measures === 'launch' ? { ...bar, look: 'dim', label: undefined } : bar,
      ),
      ...layOutGpuBars(call, lanes, axis, links.length > 0 ? [] : spanTexts, kit),
    ],
    links,
    // Marks on the CPU's lane, where the links start.
    ticks: origins
      .filter((x) => hasTicks && !isOnALabel(x))
      .map((x) => ({ ...cpuRow, left: x - HAIRLINE / 2, right: x + HAIRLINE / 2 })),
    // Thin lines that part pieces of work which run back to back.
    seams: pieces
      .filter((it) => it.follows)
      .map(({ box }) => ({ ...box, left: box.left - 1, right: box.left + 2 })),
    names: pieces.flatMap(({ box, name }) => fitCenteredLabel(box, name ? [name] : [], kit) ?? []),
    notes: notesOf(call, lanes, axis, links, kit),
  };
}

/** Threads turn from the CPU's colour to the GPU's, and are drawn as far as `nowX`. */
export function LaunchLinks({ links, nowX = Infinity }: { links: LaunchLink[]; nowX?: number }) {
  const { cpu, accent, gpu } = useTheme();
  const [first] = links;
  if (!first) return null;
  const [top, bottom] = [first.fromY, Math.max(...links.map((it) => it.toY))];
  const id = `threads-${Math.round(top)}`;
  const isCut = links.some((it) => it.toX > nowX);
  return (
    <g data-part="threads" clipPath={isCut ? `url(#${id}-past)` : undefined}>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x1={0} x2={0} y1={top} y2={bottom}>
        <stop offset={0.08} stopColor={cpu} />
        <stop offset={0.5} stopColor={accent} />
        <stop offset={0.92} stopColor={gpu} />
      </linearGradient>
      {isCut && (
        <clipPath id={`${id}-past`}>
          <rect y={top} width={Math.max(0, nowX)} height={bottom - top} />
        </clipPath>
      )}
      {links.map((thread, index) => (
        <Stroke
          key={index}
          d={linkToPath(thread)}
          color={`url(#${id})`}
          width={links.length > 24 ? 2.5 : 4}
          strokeLinecap="butt"
        />
      ))}
    </g>
  );
}

/** A call, played as far as `nowX`. */
export function CallTimeline({ scene, nowX }: { scene: CallTimeline; nowX: number }) {
  const theme = useTheme();
  const past = (boxes: Box[]) => boxes.filter((box) => box.left <= nowX);
  return (
    <>
      <LaunchLinks links={scene.links} nowX={nowX} />
      <Bars bars={scene.bars} nowX={nowX} />
      <RectBatch boxes={past(scene.ticks)} color={theme.cpu} />
      <RectBatch boxes={past(scene.seams)} color={tint(theme.gpu, 0.45, theme.panel)} />
      {scene.names.map((label) => (
        <Text
          key={`${label.x} ${label.y}`}
          label={label}
          color={pickTextColor(theme.gpu)}
          opacity={fadeInAfterPlayhead(label, nowX)}
        />
      ))}
      {scene.notes.map(({ label, color }) => (
        <Text
          key={label.text}
          label={label}
          color={theme[color]}
          opacity={fadeInAfterPlayhead(label, nowX)}
        />
      ))}
    </>
  );
}

/** A bead on the playhead for each piece of work that is queued at that moment. */
export function QueueDots({ links, nowX }: { links: LaunchLink[]; nowX: number }) {
  const { queue } = useTheme();
  return links
    .filter(({ fromX, toX }) => fromX < nowX && nowX < toX)
    .map((thread, index) => <circle key={index} cx={nowX} cy={getLinkY(thread, nowX)} r={8} fill={queue} />);
}
