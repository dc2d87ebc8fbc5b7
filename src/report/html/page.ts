import { messageOfFinding } from '../../words/report/findings';
import { sort } from 'd3-array';
import { speedupCell } from '../comparison-words';
import { openingOf } from '../opening';
import { originOf, type Result, type RunResult, runsOf, tagOf } from '../report';
import { clocksOf, tablesOf } from '../run-tables';
import type { Section } from '../table';
import { trialsSections } from '../trials';
import { type Bar, barOfClock, drawBars } from './bars';
import { type Chart, drawChart } from './chart';
import { type Content, Markup, markup } from './markup';
import { distributionsChart, sweepChart } from './overview-charts';
import { runCharts } from './run-charts';
import { CLOCK_COLOURS, seriesColour, STYLE } from './style';
import { drawScrolling, drawTables } from './tables';
import { drawTimeBars } from './time-bars';

const NO_SWEEP_NOTE =
  'There is no plot against size: that needs runs on one GPU that were measured together with --size, and whose names differ only in their numbers.';
const BAR_NOTE = 'Bars are medians; whiskers run from the minimum to the 95th percentile.';

function nameOf(result: Result): string {
  return result.kind === 'run' ? result.analysis.run.workload.name : 'Profiler trace';
}

function provenanceOf(result: Result): string {
  const { device } = result.kind === 'run' ? result.analysis.run : result.analysis;
  return `${device.name ?? 'Unknown GPU'} · ${originOf(result)}`;
}

function drawCharts(charts: Chart[]): Content {
  return charts.length > 0 && markup`<div class="charts">${charts.map(drawChart)}</div>`;
}

function drawFindings(result: Result): Markup {
  const { findings } = result.analysis;
  return markup`<ul class="findings">
${findings.map((it) => markup`<li><code>${it.code}</code> ${messageOfFinding(it)}</li>`)}
${findings.length === 0 && markup`<li class="none">No findings.</li>`}
</ul>`;
}

function drawSection({ heading, lines, code = [], tables }: Section, withHeading: boolean): Markup {
  const answers = lines.map(
    ({ label, text, tone }) => markup`<dt>${label}</dt><dd class="${tone}">${text}</dd>`,
  );
  return markup`<div>${withHeading && markup`<h2>${heading}</h2>`}<dl class="verdict">${answers}</dl></div>
${code.length > 0 && markup`<pre tabindex="0">${code.map((line) => markup`${line}\n`)}</pre>`}
${tables && drawScrolling(tables)}`;
}

function drawRun(result: RunResult): Markup {
  const { run } = result.analysis;
  const bars = clocksOf(run).map((it) => ({ ...it, ...barOfClock(it.clock), colour: CLOCK_COLOURS[it.key] }));
  const noSamples =
    !run.eventMs.samples && ' The file holds statistics only, so there are no samples to plot.';
  return markup`<div>${drawBars(bars)}<p class="note">${BAR_NOTE}${noSamples}</p></div>
${drawTimeBars(result)}
${drawFindings(result)}
${drawCharts(runCharts(result.analysis))}`;
}

function drawResult(result: Result, numbered: boolean): Markup {
  const heading = markup`<header><h2>${tagOf(result)} ${nameOf(result)}</h2><p class="faint">${provenanceOf(result)}</p></header>`;
  return markup`<section>${numbered && heading}${result.kind === 'run' ? drawRun(result) : [drawTimeBars(result), drawFindings(result)]}</section>`;
}

const clockOf = ({ comparison, analysis }: RunResult) =>
  comparison?.clock ?? (analysis.lesson.kind === 'missed-work' ? 'wallMs' : 'eventMs');

/** Bars that stand together are on one clock, which is the one that their speed-ups are on. */
function drawOverview(runs: RunResult[]): Markup {
  const clocks = new Set(runs.filter((it) => !it.isBaseline).map(clockOf));
  const sweep = sweepChart(runs);
  const ordered = sweep.length > 0 ? sort(runs, ({ analysis }) => analysis.run.workload.size ?? 0) : runs;
  const bars = [...clocks].map((clock) =>
    ordered
      .filter((result) => result.isBaseline ?? clockOf(result) === clock)
      .map((result): Bar => ({
        ...barOfClock(result.analysis.run[clock]),
        label: `${tagOf(result)} ${nameOf(result)}`,
        detail: provenanceOf(result) + (clock === 'wallMs' ? ' · wall clock' : ''),
        colour: seriesColour(runs.indexOf(result)),
        aside: (result.isBaseline ?? result.comparison) ? speedupCell(result) : undefined,
      })),
  );
  const sizes = new Set(runs.flatMap(({ analysis }) => analysis.run.workload.size ?? []));
  return markup`<section><h2>Time per call</h2>
<div>${bars.map((group) => drawBars(group))}<p class="note">${BAR_NOTE} ${sizes.size > 1 && sweep.length === 0 && NO_SWEEP_NOTE}</p></div>
${drawCharts([...sweep, ...distributionsChart(runs)])}
</section>`;
}

/** One page that needs no network and runs no script. */
export function formatPage(results: Result[]): string {
  const only = results.length === 1 ? results[0] : undefined;
  const numbered = !only;
  const runs = runsOf(results);
  const title = only ? nameOf(only) : `${results.length} results side by side`;
  const figures = markup`<section><h2>All figures</h2>${drawTables(tablesOf(results).flat(), numbered)}</section>`;
  const verdicts = openingOf(results).map((it) => drawSection(it, numbered));
  const opening = markup`<section aria-label="Verdict">${verdicts}</section>`;
  // Many verdicts would push the plot far down the page, so it then comes first.
  const overview = runs.length > 1 && drawOverview(runs);
  const details = results.map((result) => drawResult(result, numbered));
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title} · GPU timing report</title>
<style>${new Markup(STYLE)}</style>
</head>
<body><main>
<header><p class="kicker">GPU timing report</p><h1>${title}</h1>${only && markup`<p class="faint">${provenanceOf(only)}</p>`}</header>
${trialsSections(results).map((it) => markup`<section aria-label="Trials">${drawSection(it, true)}</section>`)}
${runs.length > 2 ? [overview, opening] : [opening, overview]}
${runs.length > 1 ? [figures, details] : [details, figures]}
<footer>Written by gpu-timing-explainer. Spread is the width of the middle half of the samples, as a share of their median.</footer>
</main></body>
</html>
`.source;
}
