import { describeFindingWithAdvice } from '../../words/report/findings';
import { sort } from 'd3-array';
import { chooseCommonClock } from '../../analysis/series';
import { describeSpeedup } from '../../words/report/comparison';
import { formatShortOrigin, formatOrigin } from '../names';
import { buildVerdictSections } from '../verdict-sections';
import { hasManySizes, sortResultsBySize, type Result, type RunResult, listRunResults } from '../report';
import { listRecordedClocks, buildFigureTables } from '../figure-tables';
import { buildSeriesSections } from '../../words/report/series';
import type { Section } from '../table';
import { buildTrialSections } from '../../words/report/trials';
import { addTraceScope } from '../work-tables';
import { type Bar, makeClockBar, drawBars } from './bars';
import { type Chart, drawChart } from './chart';
import { type Content, Markup, markup } from './markup';
import { buildSweepCharts, buildDistributionCharts } from './overview-charts';
import { buildRunCharts } from './run-charts';
import { CLOCK_COLOURS, pickSeriesColour, STYLE } from './style';
import { drawScrollingTables, drawTables } from './tables';
import { drawTimeBars } from './time-bars';

const NO_SWEEP_NOTE =
  'There is no plot against size: that needs runs on one GPU that were measured together with --size, and whose names differ only in their numbers.';
const BAR_NOTE = 'Bars are medians; whiskers run from the minimum to the 95th percentile.';

function provenanceOf(result: Result): string {
  const { device } = result.kind === 'run' ? result.analysis.run : result.analysis;
  return `${device.name ?? 'Unknown GPU'} · ${formatOrigin(result)}`;
}

function drawCharts(charts: Chart[]): Content {
  return charts.length > 0 && markup`<div class="charts">${charts.map(drawChart)}</div>`;
}

function drawFindings(result: Result): Markup {
  const { findings } = result.analysis;
  return markup`<div><h3>${addTraceScope('Findings', result, 'one step')}</h3><ul class="findings">
${findings.map((it) => markup`<li><code>${it.code}</code> ${describeFindingWithAdvice(it)}</li>`)}
${findings.length === 0 && markup`<li class="none">None.</li>`}
</ul></div>`;
}

function drawSection({ heading, lines, code = [], curve, tables }: Section, withHeading: boolean): Markup {
  const answers = lines.map(
    ({ label, text, tone }) => markup`<dt>${label}</dt><dd class="${tone}">${text}</dd>`,
  );
  return markup`<div>${withHeading && markup`<h2>${heading}</h2>`}<dl class="verdict">${answers}</dl></div>
${code.length > 0 && markup`<div><pre tabindex="0">${code.map((line) => markup`${line}\n`)}</pre><p class="note">One click selects all the lines, ready to copy.</p></div>`}
${curve && drawCharts(buildSweepCharts(curve))}
${tables && drawScrollingTables(tables)}`;
}

function drawRun(result: RunResult): Markup {
  const { run } = result.analysis;
  const bars = listRecordedClocks(run).map((it) => ({
    ...it,
    ...makeClockBar(it.clock),
    colour: CLOCK_COLOURS[it.key],
  }));
  const noSamples =
    !run.eventMs.samples && ' The file holds statistics only, so there are no samples to plot.';
  return markup`<div>${drawBars(bars)}<p class="note">${BAR_NOTE}${noSamples}</p></div>
${drawTimeBars(result)}
${drawFindings(result)}
${drawCharts(buildRunCharts(result.analysis))}`;
}

function drawResult(result: Result, withHeading: boolean): Markup {
  const heading = markup`<header><h2>${result.name}</h2><p class="faint">${provenanceOf(result)}</p></header>`;
  return markup`<section>${withHeading && heading}${result.kind === 'run' ? drawRun(result) : [drawTimeBars(result), drawFindings(result)]}</section>`;
}

/** All the runs as bars: the fastest first, unless they are of several sizes. */
function drawOverview(runs: RunResult[]): Markup {
  const clock = chooseCommonClock(runs.map((it) => it.analysis));
  const bars = runs.map((result, at): Bar => ({
    ...makeClockBar(result.analysis.run[clock]),
    label: result.name.replace(`, ${formatShortOrigin(result)}`, ''),
    detail: provenanceOf(result) + (clock === 'wallMs' ? ' · wall clock' : ''),
    colour: pickSeriesColour(at),
    aside: (result.isBaseline ?? result.comparison) ? describeSpeedup(result) : undefined,
  }));
  const isSized = hasManySizes(runs);
  return markup`<section><h2>Time per call</h2>
<div>${drawBars(isSized ? bars : sort(bars, (it) => it.ms))}<p class="note">${BAR_NOTE} ${isSized && NO_SWEEP_NOTE}</p></div>
${drawCharts(buildDistributionCharts(runs, clock))}
</section>`;
}

function titleOf(results: Result[], series: Section[]): string {
  const [first, second, third] = results;
  if (series.length === 1) return String(series[0]?.heading);
  if (third) return `${results.length} results side by side`;
  if (second) return `${String(first?.name)} vs ${second.name}`;
  return first?.kind === 'run' ? first.analysis.run.workload.name : 'Profiler trace';
}

/** One page that needs no network and runs no script. */
export function formatPage(given: Result[]): string {
  const results = sortResultsBySize(given);
  const only = results.length === 1 ? results[0] : undefined;
  const [runs, series] = [listRunResults(results), buildSeriesSections(results)];
  const title = titleOf(results, series);
  const figures = markup`<section><h2>All figures</h2>${drawTables(buildFigureTables(results).flat(), !only)}</section>`;
  const verdicts = buildVerdictSections(results, series).map((it) => drawSection(it, !only));
  const opening = markup`<section aria-label="Verdict">${verdicts}</section>`;
  const overview = runs.length > 1 && !series.some((it) => it.curve) && drawOverview(runs);
  const details = results.map((result) => drawResult(result, !only));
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
${buildTrialSections(results).map((it) => markup`<section aria-label="Trials">${drawSection(it, true)}</section>`)}
${series.map((it) => markup`<section aria-label="Answer">${drawSection(it, series.length > 1)}</section>`)}
${series.length > 0 ? [overview, opening] : [opening, overview]}
${runs.length > 1 ? [figures, details] : [details, figures]}
<footer>Written by gpu-timing-explainer. Spread is the width of the middle half of the samples, as a share of their median.</footer>
</main></body>
</html>
`.source;
}
