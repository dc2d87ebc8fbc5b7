// The bars of a timeline. This file turns a call's CPU and GPU spans into labelled bars on their lanes, and draws
// those bars as far as the playhead has come.
import { greatest, sort } from 'd3-array';
import { fillValue } from '../../words/placeholders';
import { type ColorName, makeLegible, pickTextColor, type Theme, tint } from '../colors';
import { type Box, boxWidth, inset, progressBetween } from '../geometry';
import type { Lane, Lanes } from '../lanes';
import type { LayoutKit } from '../layout-kit';
import { Rect, widenToHairline } from '../shapes';
import { useTheme } from '../theme';
import { STYLE } from '../typography/faces';
import { Text } from '../typography/text';
import { getLabelBox, type Label } from '../typography/typesetter';
import type { CpuSpan, DrawnCall, GpuSpan } from './drawn-call';
import { groupThinWork, mergeAdjacentWork, mergeCpuSpans } from './merge-spans';
import { getSpanBox, type TimeAxis, timeToX } from './time-axis';

/**
 * How a bar is painted:
 * - `solid` is for launches and for the GPU's work;
 * - `dim` is for the CPU's other work;
 * - `outline` is dashed, for a wait, or for a time in which the GPU may have been idle;
 * - `fading` is transparent at its left end, for work whose start is unknown.
 */
type BarStyle = 'solid' | 'dim' | 'outline' | 'fading';

export interface Bar {
  /** The box is true to scale, even if it is too thin to see. It is widened only when it is drawn. */
  box: Box;
  look: BarStyle;
  color: ColorName;
  /** What the bar stands for, such as "launch". The tests find a bar by this name to check its length. */
  measures: string;
  label?: Label;
  /** Where a fading bar reaches its full colour. */
  solidX?: number;
}

const LABEL_PADDING = 14;
/** A `total` is drawn as a low strip along the bottom of its window. */
const TOTAL_BAR_HEIGHT = 14;
const DIM_TINT = 0.36;
const OUTLINE_TINT = 0.12;
const CPU_BAR_STYLES = { launch: 'solid', busy: 'solid', work: 'dim', wait: 'outline' } as const;

/** Centres the first of `texts` that fits in the box. If none fits, the box gets no label. */
export function fitCenteredLabel(box: Box, texts: string[], { typesetter }: LayoutKit): Label | undefined {
  return typesetter.firstFitting(texts, STYLE.label, inset(box, LABEL_PADDING, 4), 'middle');
}

export function layOutCpuBar(
  span: CpuSpan,
  lane: Lane,
  axis: TimeAxis,
  texts: string[],
  kit: LayoutKit,
): Bar {
  const box = getSpanBox(lane, axis, span.from, span.to);
  return {
    box,
    look: CPU_BAR_STYLES[span.doing],
    color: span.doing === 'wait' ? 'timer' : 'cpu',
    measures: span.doing,
    label: fitCenteredLabel(box, texts, kit),
  };
}

/** Lists the possible labels of a CPU span, from the longest to the shortest. */
function listCpuLabels({ doing, name }: CpuSpan, launchCount: number, kit: LayoutKit): string[] {
  const { labels } = kit.words;
  switch (doing) {
    case 'wait':
      return [...(name ? [fillValue(labels.waitsIn, name)] : []), labels.waitsForGpu, labels.waits];
    case 'work':
      return [labels.hostWork, labels.hostWorkShort];
    case 'busy':
      return [labels.busy];
    case 'launch':
      return [launchCount > 1 ? labels.launches : labels.launch];
  }
}

export function layOutCpuBars(call: DrawnCall, [cpuLane]: Lanes, axis: TimeAxis, kit: LayoutKit): Bar[] {
  const bars = mergeCpuSpans(call.cpu, axis.scale).map((span) =>
    layOutCpuBar(span, cpuLane, axis, listCpuLabels(span, call.launches, kit), kit),
  );
  // The widest bars are drawn first, so that a long wait does not cover the thin launch beside it.
  return sort(bars, (bar) => -boxWidth(bar.box));
}

function layOutGpuBar(span: GpuSpan, lane: Lane, axis: TimeAxis, returnedMs: number): Bar {
  const box = getSpanBox(lane, axis, span.from, span.to);
  const bar = { box, color: 'gpu', measures: span.kind } as const;
  switch (span.kind) {
    case 'kernel':
    case 'copy':
      return { ...bar, look: 'solid' };
    case 'unseen': {
      const solidMs = Math.min(returnedMs * 0.7, span.to * 0.35);
      return { ...bar, look: 'fading', solidX: Math.max(box.left + 0.01, timeToX(axis, solidMs)) };
    }
    case 'window':
      return { ...bar, look: 'outline' };
    case 'total':
      return { ...bar, look: 'solid', box: { ...box, top: box.bottom - TOTAL_BAR_HEIGHT } };
  }
}

/** Lays out the work of all the streams. The longest bar is labelled with the first of `texts` that fits. */
export function layOutGpuBars(
  call: DrawnCall,
  lanes: Lanes,
  axis: TimeAxis,
  texts: string[],
  kit: LayoutKit,
): Bar[] {
  const bars = call.streams.flatMap((stream, index) => {
    const lane = lanes[index + 1] ?? lanes[1];
    const spans = mergeAdjacentWork(groupThinWork(stream, axis.scale), axis.scale);
    return spans.map((span) => layOutGpuBar(span, lane, axis, call.returned));
  });
  const fullHeightBars = bars.filter((bar) => bar.measures !== 'total');
  const longest = greatest(fullHeightBars, (bar) => boxWidth(bar.box));
  if (longest) {
    // The label keeps clear of a fading bar's transparent end, and of the strip of a total.
    const { box, solidX = box.left } = longest;
    const total = bars.find((bar) => bar.measures === 'total');
    longest.label = fitCenteredLabel(
      { ...box, left: solidX, bottom: total?.box.top ?? box.bottom },
      texts,
      kit,
    );
  }
  return bars;
}

/** Returns a label's opacity. The label appears once the playhead has passed it, so it never overhangs its bar. */
export function fadeInAfterPlayhead(label: Label, nowX: number): number {
  const { right } = getLabelBox(label);
  return progressBetween(nowX, right + 4, right + 13);
}

function pickBarColors(bar: Bar, theme: Theme): { fill: string; text: string } {
  const color = theme[bar.color];
  if (bar.look === 'solid' || bar.look === 'fading') return { fill: color, text: pickTextColor(color) };
  const fill = tint(color, bar.look === 'dim' ? DIM_TINT : OUTLINE_TINT, theme.panel);
  return { fill, text: makeLegible(bar.look === 'dim' ? theme.text : color, fill) };
}

function BarShape({ bar, nowX }: { bar: Bar; nowX: number }) {
  const theme = useTheme();
  const box = widenToHairline({ ...bar.box, right: Math.min(bar.box.right, nowX) });
  const color = theme[bar.color];
  const shape = {
    box,
    fill: pickBarColors(bar, theme).fill,
    'data-measures': `${bar.color} ${bar.measures}`,
  };
  switch (bar.look) {
    case 'solid':
      return <Rect {...shape} />;
    case 'dim':
      return <Rect {...shape} box={inset(box, 1)} stroke={color} strokeWidth={2} />;
    case 'outline': {
      const isTooThinForDashes = boxWidth(box) <= 12;
      if (isTooThinForDashes) return <Rect {...shape} fill={color} />;
      // The outline starts a little late, so that it does not cover a thin bar before it.
      const outline = { ...box, left: box.left + 6, right: box.right - 1.5 };
      return <Rect {...shape} box={outline} stroke={color} strokeWidth={3} strokeDasharray="12 9" />;
    }
    case 'fading': {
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
  }
}

/** A label appears as soon as its growing bar can hold it, and follows the bar's edge until it is in its place. */
function placeGrowingLabel({ label, box, solidX = box.left }: Bar, nowX: number): Label | undefined {
  if (!label) return undefined;
  const { left, right } = getLabelBox(label);
  const behind = nowX >= box.right ? 0 : Math.max(0, right + LABEL_PADDING - nowX);
  return behind === 0 || left - behind >= solidX + LABEL_PADDING
    ? { ...label, x: label.x - behind }
    : undefined;
}

interface BarsProps {
  bars: Bar[];
  /** The playhead's position. The bars are drawn only as far as this. */
  nowX: number;
}

export function Bars({ bars, nowX }: BarsProps) {
  const theme = useTheme();
  const startedBars = bars.filter(({ box }) => box.left <= nowX);
  return (
    <>
      {startedBars.map((bar, index) => (
        <BarShape key={index} bar={bar} nowX={nowX} />
      ))}
      {startedBars.map((bar, index) => (
        <Text key={index} label={placeGrowingLabel(bar, nowX)} color={pickBarColors(bar, theme).text} />
      ))}
    </>
  );
}
