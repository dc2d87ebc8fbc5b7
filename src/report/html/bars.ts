// Draws a list of labelled horizontal bars on one scale that starts at zero.
import { max } from 'd3-array';
import { PALETTE } from '../../common/palette';
import type { Clock } from '../../recording/run';
import type { Cell } from '../../words/report/lines';
import { formatPreciseDuration } from '../../words/report/quantities';
import { allowBreaksAtDots, type Content, type Markup, markup, toCssPercent } from './markup';

/** A whisker shorter than this share of the scale would be only a smudge, and would hide a tiny bar. */
const SHORTEST_WHISKER = 0.008;

export interface Bar {
  label: string;
  /** Small print beside the label. */
  detail?: string;
  ms: number;
  /** The ends of a whisker, which is drawn over the bar. */
  rangeMs?: [low: number, high: number];
  /** The default is the GPU's colour. */
  colour?: string;
  /** A bar that shows no time gives its text, and the share of the track that it fills. */
  figure?: { text: string; share: number };
  /** A note under the bar. */
  aside?: Cell;
  /** A long name, such as a kernel's. One line of its telling part shows, and a click opens the whole. */
  longName?: { whole: string; telling: string };
}

export function makeClockBar({ min, median, p95 }: Clock): Pick<Bar, 'ms' | 'rangeMs'> {
  return { ms: median, rangeMs: [min, p95] };
}

function drawWhisker([lowMs, highMs]: [number, number], longestMs: number): Content {
  const lengthMs = highMs - lowMs;
  if (lengthMs <= longestMs * SHORTEST_WHISKER) return false;
  return markup`<u style="left:${toCssPercent(lowMs / longestMs)};width:${toCssPercent(lengthMs / longestMs)}"></u>`;
}

function drawBar(bar: Bar, longestMs: number): Markup {
  const { label, detail, ms, rangeMs, colour = PALETTE.gpu, figure, aside, longName } = bar;
  const { text, share } = figure ?? { text: formatPreciseDuration(ms), share: ms / longestMs };
  const fill = share > 0 && markup`<i style="width:${toCssPercent(share)};background:${colour}"></i>`;
  return markup`<li>
<p><b>${allowBreaksAtDots(label)}</b><small class="detail">${detail}</small></p>
<strong style="color:${colour}">${text}</strong>
<div class="track">${fill}${rangeMs && drawWhisker(rangeMs, longestMs)}</div>
${aside && markup`<small class="aside ${aside.tone}">${aside.text}</small>`}
${longName && markup`<details><summary>${longName.telling}</summary>${longName.whole}</details>`}
</li>`;
}

export function drawBars(bars: Bar[]): Markup {
  const longestMs = max(bars, (bar) => bar.rangeMs?.[1] ?? bar.ms) ?? 0;
  return markup`<ul class="bars">${bars.map((bar) => drawBar(bar, longestMs))}</ul>`;
}
