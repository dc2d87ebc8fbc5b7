// Draws one call as lanes on one axis of time: the user's lines, the CPU and the GPU.
import { groups, max, range } from 'd3-array';
import { PALETTE } from '../../common/palette';
import { createSpan, getEndUs, type Span, type Timeline } from '../../recording/timeline';
import { describeIdleShare, describeLanes, LANE_KEYS } from '../../words/report/page';
import { chooseCallNoun } from '../../words/report/phrases';
import { addTraceScope } from '../names';
import type { Result } from '../result';
import { drawLineLane, type TimeScale } from './line-lane';
import { type Content, type Markup, markup } from './markup';

/** A lane is cut into this many columns, so that its size does not grow with the number of kernels. */
const COLUMNS = 500;
/** A column is drawn in one of this many shades, by how much of it the spans fill. */
const SHADES = 5;
/** The CPU's colour, dimmed so that launches and waits show on it. */
const RUNNING_COLOUR = '#12607a';

/** Returns how much of each column the spans fill. Work on several streams can take that above 1. */
function measureColumns(spans: Span[], scale: TimeScale): number[] {
  const filled = range(COLUMNS).map(() => 0);
  for (const span of spans) {
    const [start, end] = [scale(span.startUs) * COLUMNS, scale(getEndUs(span)) * COLUMNS];
    // A row that stands for many events is busy for only a part of its duration.
    const density = span.busyUs / span.durationUs || 0;
    for (let column = Math.floor(start); column < end; column++)
      filled[column] =
        (filled[column] ?? 0) + density * (Math.min(end, column + 1) - Math.max(start, column));
  }
  return filled;
}

/** Draws a path for each shade, in which neighbouring columns are one stroke. */
function drawSpans(spans: Span[], colour: string, scale: TimeScale): Markup {
  const strokes: { shade: number; start: number; length: number }[] = [];
  for (const [start, filled] of measureColumns(spans, scale).entries()) {
    // Any work at all gets the faintest shade, so that a short kernel does not vanish.
    const shade = filled > 0 ? Math.max(1, Math.round(Math.min(1, filled) * SHADES)) : 0;
    const last = strokes.at(-1);
    if (last?.shade === shade) last.length++;
    else strokes.push({ shade, start, length: 1 });
  }
  const paths = groups(strokes, ({ shade }) => shade).map(([shade, ofShade]) => {
    const path = ofShade.map(({ start, length }) => `M${start} 1h${length}`).join('');
    return shade > 0 && markup`<path style="--fill:${shade / SHADES}" d="${path}"/>`;
  });
  return markup`<g stroke="${colour}">${paths}</g>`;
}

function drawLane(name: 'CPU' | 'GPU', drawings: Markup[]): Markup {
  return markup`<b class="${name.toLowerCase()}">${name}</b>
<svg viewBox="0 0 ${COLUMNS} 2" preserveAspectRatio="none" role="img" aria-label="${name}">${drawings}</svg>`;
}

export function drawLanes(result: Result): Content {
  const timeline: Timeline | undefined =
    result.kind === 'run' ? result.analysis.run.timeline : result.analysis.step.timeline;
  const call = timeline?.calls[0];
  if (!call) return false;
  const endUs = Math.max(call.endUs, max(timeline.work, getEndUs) ?? 0);
  const scale = (atUs: number) =>
    Math.min(1, Math.max(0, (atUs - call.startUs) / (endUs - call.startUs) || 0));
  const queuedUs = (call.queuedUntilUs ?? 0) - call.startUs;
  const earlierWork = queuedUs > 0 ? [createSpan(call.startUs, queuedUs)] : [];
  const parts = [
    {
      label: LANE_KEYS.running,
      colour: RUNNING_COLOUR,
      spans: [createSpan(call.startUs, call.returnUs - call.startUs)],
    },
    { label: LANE_KEYS.launching, colour: PALETTE.cpu, spans: timeline.launches },
    { label: LANE_KEYS.waiting, colour: PALETTE.timer, spans: timeline.waits },
    { label: LANE_KEYS.working, colour: PALETTE.gpu, spans: timeline.work },
    { label: LANE_KEYS.earlier, colour: PALETTE.faint, spans: earlierWork },
  ];
  const drawings = parts.map(({ spans, colour }) => drawSpans(spans, colour, scale));
  const keys = parts.map(
    ({ label, colour, spans }) =>
      spans.length > 0 && markup`<li><i style="color:${colour}"></i>${label}</li>`,
  );
  const { lineSpans, diagnosis } = result.analysis;
  const lineLane = lineSpans.some(({ line }) => line) && drawLineLane(lineSpans, scale, diagnosis.line);
  const { breakdown } = result.kind === 'run' ? result.analysis : result.analysis.step;
  const idling =
    breakdown?.starved &&
    markup`<p class="lead">${describeIdleShare(breakdown.idleShare, result.kind === 'run')}</p>`;
  return markup`<div><h3>${addTraceScope('Timeline', result, 'one step')}</h3>${idling}
<div class="lanes">${lineLane}${drawLane('CPU', drawings.slice(0, -2))}${drawLane('GPU', drawings.slice(-2))}</div>
<ul class="legend">${keys}</ul><p class="note">${describeLanes(chooseCallNoun(result.analysis))}</p></div>`;
}
