// Writes the report as one HTML page, which needs no network and runs no script.
import { sort } from 'd3-array';
import { hasSeveralSizes } from '../../analysis/baselines';
import { chooseCommonClock } from '../../analysis/comparison';
import { readClock } from '../../analysis/speedup';
import { describeSpeedup } from '../../words/report/comparison';
import { describeFindingWithAdvice } from '../../words/report/findings';
import { describeRepeatedRuns, PAGE_NOTES } from '../../words/report/page';
import { chooseCallNoun, joinDetails, joinReportSentences } from '../../words/report/phrases';
import { buildFigureTables, listRecordedClocks } from '../figure-tables';
import { addTraceScope, formatOrigin, formatShortOrigin } from '../names';
import { findReportSeries, listRunAnalyses, listRunResults, sortResultsBySize } from '../report';
import type { Result, RunResult } from '../result';
import { buildSections, describeResult, type Section } from '../sections';
import { drawVerdict, pickAnswer } from './answers';
import { type Bar, drawBars, makeClockBar } from './bars';
import { type Chart, drawChart } from './chart';
import { drawLanes } from './lanes';
import { drawListing } from './listing';
import { type Content, Markup, markup } from './markup';
import { buildDistributionCharts, buildSweepCharts } from './overview-charts';
import { buildRunCharts } from './run-charts';
import { CLOCK_COLOURS, pickSeriesColour, STYLE } from './style';
import { drawNarrowTables, drawScrollingTables, drawWideTables } from './tables';
import { drawTimeBars } from './time-bars';

/** With more results than this, as in a sweep, the timeline and the listing of each are folded too. */
const MOST_CALLS_SHOWN = 2;

function formatGpuAndOrigin(result: Result): string {
  const { device } = result.kind === 'run' ? result.analysis.run : result.analysis;
  return `${device.name ?? 'Unknown GPU'} · ${formatOrigin(result)}`;
}

const drawSubtitle = (result: Result) => markup`<p class="faint">${formatGpuAndOrigin(result)}</p>`;

function drawCharts(charts: Chart[]): Content {
  return charts.length > 0 && markup`<div class="charts">${charts.map(drawChart)}</div>`;
}

function drawFindings(result: Result): Markup {
  const call = chooseCallNoun(result.analysis);
  const items = result.analysis.findings.map(
    (finding) => markup`<li><code>${finding.code}</code> ${describeFindingWithAdvice(finding, call)}</li>`,
  );
  return markup`<div><h3>${addTraceScope('Findings', result, 'one step')}</h3><ul class="findings">
${items}
${items.length === 0 && markup`<li class="none">${PAGE_NOTES.noFindings}</li>`}
</ul></div>`;
}

function drawCode(code: string[]): Markup {
  const lines = code.map((line) => markup`${line}\n`);
  return markup`<div><pre tabindex="0">${lines}</pre><p class="note">${PAGE_NOTES.copyCode}</p></div>`;
}

const drawFold = (summary: string, content: Content) =>
  markup`<details class="fold"><summary>${summary}</summary><div>${content}</div></details>`;

function drawSection({ heading, lines, code = [], curve, tables }: Section, hasHeading: boolean): Markup {
  return markup`<div>${hasHeading && markup`<h2>${heading}</h2>`}${drawVerdict(lines, 'plain')}</div>
${code.length > 0 && drawCode(code)}
${curve && drawCharts(buildSweepCharts(curve))}
${tables && drawScrollingTables(tables)}`;
}

function drawRunDetails(result: RunResult): Markup {
  const { run } = result.analysis;
  const bars = listRecordedClocks(run).map(({ key, label, detail, clock }): Bar => ({
    ...makeClockBar(clock),
    label,
    detail,
    colour: CLOCK_COLOURS[key],
  }));
  const note = joinReportSentences(PAGE_NOTES.bars, !run.eventMs.samples && PAGE_NOTES.noSamples);
  return markup`<div>${drawBars(bars)}<p class="note">${note}</p></div>
${drawTimeBars(result)}
${drawFindings(result)}
${drawCharts(buildRunCharts(result.analysis))}`;
}

/**
 * Draws a result: its answer, its call, and then the details. The more results a page has, the more of each is
 * folded. `section` has the whole verdict or, among many results, only its first line and its warnings.
 */
function drawResult(result: Result, section: Section, resultCount: number): Markup {
  const { line } = result.analysis.diagnosis;
  const isOneOfMany = resultCount > MOST_CALLS_SHOWN;
  const opening = isOneOfMany ? section.lines : pickAnswer(section.lines, line?.isCause);
  const rest = describeResult(result).filter(({ text }) => !opening.some((shown) => shown.text === text));
  const source = line?.text?.trim();
  const answer = drawVerdict(opening, isOneOfMany ? 'plain' : 'answer', source);
  const call = [drawLanes(result), drawListing(result.analysis, chooseCallNoun(result.analysis))];
  const verdict = rest.length > 0 && drawVerdict(rest, 'plain', source);
  const details =
    result.kind === 'run' ? drawRunDetails(result) : [drawTimeBars(result), drawFindings(result)];
  if (resultCount === 1)
    return markup`<section aria-label="Verdict">${answer}${call}</section>
<section><h2>In detail</h2>${verdict}${details}</section>`;
  const folded = drawFold(PAGE_NOTES.unfoldResult, [
    drawSubtitle(result),
    isOneOfMany && call,
    verdict,
    details,
  ]);
  return markup`<section aria-label="Verdict"><div><h2>${section.heading}</h2>${answer}</div>${!isOneOfMany && call}${folded}</section>`;
}

/** A variant that was recorded twice takes one place in a ranking, and so gets one bar. */
function dropRepeatedRuns(runs: RunResult[]): RunResult[] {
  const [series] = findReportSeries(runs);
  if (series?.kind !== 'ranking') return runs;
  return runs.filter((run) => series.members.some(({ analysis }) => analysis === run.analysis));
}

/** Draws a bar for each run. The shortest comes first, unless the runs are of several sizes. */
function drawOverview(allRuns: RunResult[]): Markup {
  const runs = dropRepeatedRuns(allRuns);
  const analyses = listRunAnalyses(runs);
  const clock = chooseCommonClock(analyses);
  const bars = runs.map((result, index): Bar => ({
    ...makeClockBar(readClock(result.analysis.run, clock)),
    // The detail names the file, so the label need not.
    label: result.name.replace(`, ${formatShortOrigin(result)}`, ''),
    detail: joinDetails(formatGpuAndOrigin(result), clock === 'wallMs' && 'wall time'),
    colour: pickSeriesColour(index),
    aside: result.isBaseline || result.comparison ? describeSpeedup(result.comparison) : undefined,
  }));
  const areOfSeveralSizes = hasSeveralSizes(analyses);
  const orderedBars = areOfSeveralSizes ? bars : sort(bars, ({ ms }) => ms);
  const note = joinReportSentences(
    PAGE_NOTES.bars,
    areOfSeveralSizes && PAGE_NOTES.noSweep,
    runs.length < allRuns.length && describeRepeatedRuns(allRuns.length - runs.length),
  );
  return markup`<section><h2>Time per ${clock === 'freeMs' ? 'step' : 'call'}</h2>
<div>${drawBars(orderedBars)}<p class="note">${note}</p></div>
${drawCharts(buildDistributionCharts(runs, clock))}
</section>`;
}

function drawFigures(results: Result[]): Markup {
  const { runTables, traceTables } = buildFigureTables(results);
  const drawTables = results.length === 1 ? drawNarrowTables : drawWideTables;
  const tables = drawFold(PAGE_NOTES.unfoldFigures, drawTables([...runTables, ...traceTables]));
  return markup`<section><h2>All figures</h2>${tables}</section>`;
}

function chooseTitle(results: Result[], series: Section[]): string {
  const [first, second] = results;
  if (series[0] && series.length === 1) return series[0].heading;
  if (results.length > 2) return `${results.length} results side by side`;
  if (first && second) return `${first.name} vs ${second.name}`;
  return first?.kind === 'run' ? first.analysis.run.workload.name : 'Profiler trace';
}

export function formatPage(unsorted: Result[]): string {
  const results = sortResultsBySize(unsorted);
  const runs = listRunResults(results);
  const { trials, series, verdicts } = buildSections(results);
  // The page's own title stands for a single result, so its parts need no headings.
  const onlyResult = results.length === 1 ? results[0] : undefined;
  const title = chooseTitle(results, series);
  const hasSweep = series.some(({ curve }) => curve);

  const overview = runs.length > 1 && !hasSweep && drawOverview(runs);
  const comparisons = verdicts.slice(0, -results.length).map((it) => drawSection(it, true));
  const compared =
    comparisons.length > 0 && markup`<section aria-label="Comparison">${comparisons}</section>`;
  const eachResult = verdicts
    .slice(-results.length)
    .map((section, index) => results[index] && drawResult(results[index], section, results.length));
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
<header><p class="kicker">GPU timing report</p><h1>${title}</h1>${onlyResult && drawSubtitle(onlyResult)}</header>
${trials.map((it) => markup`<section aria-label="Trials">${drawSection(it, true)}</section>`)}
${series.map((it) => markup`<section aria-label="Answer">${drawSection(it, series.length > 1)}</section>`)}
${series.length > 0 ? [overview, compared] : [compared, overview]}
${eachResult}
${drawFigures(results)}
<footer>${PAGE_NOTES.footer}</footer>
</main></body>
</html>
`.source;
}
