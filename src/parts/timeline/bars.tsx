import { fillValue } from '../../words/placeholders';
import { type ColorName, pickTextColor, makeLegible, type Theme, tint } from '../colors';
import { type Box, inset, progressBetween, boxWidth } from '../geometry';
import type { LayoutKit } from '../layout-kit';
import type { Lane, Lanes } from '../lanes';
import { Rect } from '../shapes';
import { useTheme } from '../theme';
import { STYLE } from '../typography/faces';
import { Text } from '../typography/text';
import { getLabelBox, type Label } from '../typography/typesetter';
import { groupThinWork, HAIRLINE, mergeAdjacentWork, mergeCpuSpans } from './merge-spans';
import type { DrawnCall, CpuSpan, GpuSpan } from './drawn-call';

/** `dim` is the CPU's other work, `outline` is a wait or may be idle, and `fading` has no known start. */
type BarLook = 'solid' | 'dim' | 'outline' | 'fading';

export interface Bar {
  /** True to scale, even if too thin to see. `visible` widens it for drawing. */
  box: Box;
  look: BarLook;
  color: ColorName;
  /** What the bar stands for, such as "launch". The tests check each bar's length by it. */
  measures: string;
  label?: Label;
  /** Where the work was launched. From there until it has run, it is drawn as pending. */
  launchX?: number;
  /** Where a fading bar reaches its full colour. */
  solidX?: number;
}

/** Turns milliseconds into pixels. */
export interface TimeAxis {
  origin: number;
  scale: number;
}

export const timeToX = ({ origin, scale }: TimeAxis, ms: number): number => origin + ms * scale;

export const TRACK_PADDING = { x: 12, y: 8 };
const LABEL_PADDING = 14;
/** Gives an axis to a measurement of all zeros. */
const SHORTEST_MS = 0.001;

/** The axis on which `ms` fills a lane. */
export function fitTimeAxis(lane: Lane, ms: number): TimeAxis {
  const room = inset(lane.track, TRACK_PADDING.x);
  return { origin: room.left, scale: boxWidth(room) / Math.max(ms, SHORTEST_MS) };
}

export function getSpanBox(lane: Lane, axis: TimeAxis, from: number, to: number): Box {
  return { ...inset(lane.track, 0, TRACK_PADDING.y), left: timeToX(axis, from), right: timeToX(axis, to) };
}

/** The first of `texts` that fits, in the middle of the box. */
export function fitCenteredLabel(box: Box, texts: string[], { typesetter }: LayoutKit): Label | undefined {
  return typesetter.firstFitting(texts, STYLE.label, inset(box, LABEL_PADDING, 4), 'middle');
}

const CPU_LOOKS = { launch: 'solid', busy: 'solid', work: 'dim', wait: 'outline' } as const;

export function layOutCpuBar(
  stretch: CpuSpan,
  lane: Lane,
  axis: TimeAxis,
  texts: string[],
  kit: LayoutKit,
): Bar {
  const box = getSpanBox(lane, axis, stretch.from, stretch.to);
  return {
    box,
    look: CPU_LOOKS[stretch.doing],
    color: stretch.doing === 'wait' ? 'timer' : 'cpu',
    measures: stretch.doing,
    label: fitCenteredLabel(box, texts, kit),
  };
}

/** Labels for a stretch, the longest first. The first that fits is used. */
function namesOf({ doing, name }: CpuSpan, launches: number, { words: { labels } }: LayoutKit): string[] {
  if (doing === 'wait')
    return [...(name ? [fillValue(labels.waitsIn, name)] : []), labels.waitsForGpu, labels.waits];
  if (doing === 'work') return [labels.hostWork, labels.hostWorkShort];
  return [doing === 'busy' ? labels.busy : launches > 1 ? labels.launches : labels.launch];
}

export function layOutCpuBars(call: DrawnCall, [cpu]: Lanes, axis: TimeAxis, kit: LayoutKit): Bar[] {
  const bars = mergeCpuSpans(call.cpu, axis.scale).map((it) =>
    layOutCpuBar(it, cpu, axis, namesOf(it, call.launches, kit), kit),
  );
  // A launch beside a long wait is a hairline, and must not be covered.
  return bars.toSorted((a, b) => boxWidth(b.box) - boxWidth(a.box));
}

const TOTAL_HEIGHT = 14;

function gpuBar({ kind, from, to, launched }: GpuSpan, lane: Lane, axis: TimeAxis, returned: number): Bar {
  const box = getSpanBox(lane, axis, from, to);
  const bar = { box, color: 'gpu', measures: kind, launchX: timeToX(axis, launched) } as const;
  if (kind === 'unseen')
    return {
      ...bar,
      look: 'fading',
      solidX: Math.max(box.left + 0.01, timeToX(axis, Math.min(returned * 0.7, to * 0.35))),
    };
  if (kind === 'window') return { ...bar, look: 'outline', launchX: undefined };
  if (kind !== 'total') return { ...bar, look: 'solid' };
  return { ...bar, box: { ...box, top: box.bottom - TOTAL_HEIGHT }, look: 'solid', launchX: undefined };
}

/** The GPU's work, with `texts` on its longest bar. */
export function layOutGpuBars(
  call: DrawnCall,
  lanes: Lanes,
  axis: TimeAxis,
  texts: string[],
  kit: LayoutKit,
): Bar[] {
  const bars = call.streams.flatMap((stream, index) =>
    mergeAdjacentWork(groupThinWork(stream, axis.scale), axis.scale).map((run) =>
      gpuBar(run, lanes[index + 1] ?? lanes[1], axis, call.returned),
    ),
  );
  const [longest] = bars
    .filter((it) => it.measures !== 'total')
    .sort((a, b) => boxWidth(b.box) - boxWidth(a.box));
  if (longest) {
    const { box, solidX = box.left } = longest;
    const total = bars.find((it) => it.measures === 'total');
    longest.label = fitCenteredLabel(
      { ...box, left: solidX, bottom: total?.box.top ?? box.bottom },
      texts,
      kit,
    );
  }
  return bars;
}

/** A bar as it is drawn: no thinner than a hairline. */
export const widenToHairline = (box: Box): Box => ({
  ...box,
  right: Math.max(box.right, box.left + HAIRLINE),
});

const DIM = 0.36;
const FAINT = 0.12;

/** A label's opacity. It appears only once the playhead has passed it, so that it is never cut. */
export function fadeInAfterPlayhead(label: Label, nowX: number): number {
  const { right } = getLabelBox(label);
  return progressBetween(nowX, right + 4, right + 13);
}

function colorsOf({ look, color: name }: Bar, theme: Theme) {
  const color = theme[name];
  if (look === 'solid' || look === 'fading') return { fill: color, ink: pickTextColor(color) };
  const fill = tint(color, look === 'dim' ? DIM : FAINT, theme.panel);
  return { fill, ink: makeLegible(look === 'dim' ? theme.text : color, fill) };
}

function Shape({ bar, nowX }: { bar: Bar; nowX: number }) {
  const theme = useTheme();
  const box = widenToHairline({ ...bar.box, right: Math.min(bar.box.right, nowX) });
  const color = theme[bar.color];
  const shape = { box, fill: colorsOf(bar, theme).fill, 'data-measures': `${bar.color} ${bar.measures}` };
  if (bar.look === 'outline' && boxWidth(box) > 12) {
    // The outline starts a little late, so that it does not cover a thin bar before it.
    const inner = { ...box, left: box.left + 6, right: box.right - 1.5 };
    return <Rect {...shape} box={inner} stroke={color} strokeWidth={3} strokeDasharray="12 9" />;
  }
  if (bar.look === 'dim') return <Rect {...shape} box={inset(box, 1)} stroke={color} strokeWidth={2} />;
  if (bar.look !== 'fading') return <Rect {...shape} fill={bar.look === 'outline' ? color : shape.fill} />;
  const id = `fading-${Math.round(box.top)}-${Math.round(bar.solidX ?? 0)}`;
  return (
    <>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x1={box.left} x2={bar.solidX} y1={0} y2={0}>
        <stop offset={0} stopColor={color} stopOpacity={0} />
        <stop offset={1} stopColor={color} />
      </linearGradient>
      <Rect {...shape} fill={`url(#${id})`} />
    </>
  );
}

/** Work that is launched and still to come. */
export function PendingBar({ box, color, label }: Pick<Bar, 'box' | 'color' | 'label'>) {
  const theme = useTheme();
  const fill = tint(theme[color], FAINT, theme.panel);
  return (
    <>
      <Rect
        box={inset(widenToHairline(box), 1)}
        fill={fill}
        stroke={tint(theme[color], 0.7, fill)}
        strokeWidth={2}
      />
      <Text label={label} color={makeLegible(theme[color], fill)} />
    </>
  );
}

interface BarsProps {
  bars: Bar[];
  /** The playhead. Bars are drawn only as far as here. */
  nowX: number;
  labelOpacity?: number;
}

export function Bars({ bars, nowX, labelOpacity = 1 }: BarsProps) {
  const theme = useTheme();
  const begun = bars.filter(({ box }) => box.left <= nowX);
  return (
    <>
      {begun.map((bar, index) => (
        <Shape key={index} bar={bar} nowX={nowX} />
      ))}
      {begun.map(
        (bar, index) =>
          bar.label && (
            <Text
              key={index}
              label={bar.label}
              color={colorsOf(bar, theme).ink}
              opacity={labelOpacity * fadeInAfterPlayhead(bar.label, nowX)}
            />
          ),
      )}
    </>
  );
}
