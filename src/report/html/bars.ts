import { max } from 'd3-array';
import { PALETTE } from '../../common/palette';
import type { Clock } from '../../recording/run';
import type { Cell } from '../table';
import { formatPreciseDuration } from '../../words/report/quantities';
import { toCssPercent, allowBreaksAtDots, type Markup, markup } from './markup';

/** As a share of the scale. A shorter whisker would be a smudge, and would hide a tiny bar. */
const SHORTEST_WHISKER = 0.008;

export interface Bar {
  label: string;
  detail?: string;
  ms: number;
  /** Drawn as a whisker over the bar. */
  rangeMs?: [low: number, high: number];
  /** The GPU's colour, unless another is given. */
  colour?: string;
  /** Shown in place of the time. The bar then fills `share` of its track. */
  figure?: { text: string; share: number };
  aside?: Cell;
  /** A long name: one line of it shows, and a click opens the rest. */
  fullName?: string;
}

export const makeClockBar = ({ min, median, p95 }: Clock): Pick<Bar, 'ms' | 'rangeMs'> => ({
  ms: median,
  rangeMs: [min, p95],
});

/** Times as bars on one scale that starts at zero. */
export function drawBars(bars: Bar[]): Markup {
  const longest = max(bars, (bar) => bar.rangeMs?.[1] ?? bar.ms) ?? 0;
  const length = (ms: number): string => toCssPercent(longest > 0 ? ms / longest : 0);
  const rows = bars.map(({ label, detail, ms, rangeMs, colour = PALETTE.gpu, figure, aside, fullName }) => {
    const whisker =
      rangeMs &&
      rangeMs[1] - rangeMs[0] > longest * SHORTEST_WHISKER &&
      markup`<u style="left:${length(rangeMs[0])};width:${length(rangeMs[1] - rangeMs[0])}"></u>`;
    const { text, share } = figure ?? { text: formatPreciseDuration(ms), share: ms / longest };
    return markup`<li>
<p><b>${allowBreaksAtDots(label)}</b><small class="detail">${detail}</small></p>
<strong style="color:${colour}">${text}</strong>
<div class="track">${share > 0 && markup`<i style="width:${toCssPercent(share)};background:${colour}"></i>`}${whisker}</div>
${aside && markup`<small class="aside ${aside.tone}">${aside.text}</small>`}
${fullName && markup`<details><summary>${fullName}</summary></details>`}
</li>`;
  });
  return markup`<ul class="bars">${rows}</ul>`;
}
