// Draws the timeline's lane of the user's lines, in which the rounds of a loop join into one bar.
import type { CostlyLine } from '../../analysis/costly-line';
import type { CallLine, LineFacts, LineSpan } from '../../analysis/lines';
import { getEndUs } from '../../recording/timeline';
import { formatPlace } from '../../words/report/costly-line';
import { formatAmount } from '../../words/report/quantities';
import { type Markup, markup, toCssPercent } from './markup';

/** A loop with fewer rounds has room to show the lines of each. */
const FEWEST_JOINED_ROUNDS = 4;
/** A gap with a smaller share of the axis, in which unlisted lines run, does not break a bar. */
const NARROW_GAP = 0.02;

/** Gives a moment's position, from 0 at the start of the call to 1 at its end. */
export type TimeScale = (atUs: number) => number;

interface LineBar {
  line: LineFacts;
  start: number;
  end: number;
  /** The ids of the lines that run in it. */
  ids: Set<number>;
}

const isRepeated = ({ runs = 1 }: LineFacts) => runs >= FEWEST_JOINED_ROUNDS;

/** A line can also be repeated by a library's loop, as in nn.Sequential. Its caller then stands for that loop. */
function findRepeatingLine(line: CallLine): LineFacts {
  const caller = isRepeated(line) && !line.loop ? line.callers.at(-1) : undefined;
  return line.loops.findLast(isRepeated) ?? caller ?? line;
}

function joinLineSpans(spans: LineSpan[], scale: TimeScale): LineBar[] {
  const bars: LineBar[] = [];
  for (const span of spans) {
    if (!span.line) continue;
    const [start, end] = [scale(span.startUs), scale(getEndUs(span))];
    const line = findRepeatingLine(span.line);
    const last = bars.at(-1);
    if (last?.line.id === line.id && start - last.end < NARROW_GAP) {
      last.end = end;
      last.ids.add(span.line.id);
    } else bars.push({ line, start, end, ids: new Set([span.line.id]) });
  }
  return bars;
}

export function drawLineLane(spans: LineSpan[], scale: TimeScale, costly?: CostlyLine): Markup {
  const bars = joinLineSpans(spans, scale);
  const drawings = bars.map(({ line, start, end, ids }) => {
    const { runs = 1, text = '' } = line;
    // The count is of the whole call, so it would be wrong on one of a line's several bars.
    const isOnlyBar = bars.filter((bar) => bar.line.id === line.id).length === 1;
    const count = runs > 1 && isOnlyBar && markup` <b>× ${formatAmount(runs)}</b>`;
    const isCause = costly?.isCause && ids.has(costly.id);
    return markup`<p class="${isCause && 'cause'}" style="left:${toCssPercent(start)};width:${toCssPercent(end - start)}" title="${formatPlace(line)} ${text}"><small>${line.line}</small> <code>${text}</code>${count}</p>`;
  });
  return markup`<b>Line</b><div class="line-lane">${drawings}</div>`;
}
