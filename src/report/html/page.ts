import { coveringClock } from '../../measurement/analysis/lesson';
import { caveatsOf, speedupCell } from '../comparison-words';
import { amount } from '../quantities';
import { originOf, type Result, type RunResult, runsOf, tagOf, type TraceResult, tracesOf } from '../report';
import { CLOCKS, runTables } from '../run-tables';
import { kernelName, traceTables } from '../trace-tables';
import { type Bar, drawBars } from './bars';
import { type Chart, drawChart } from './chart';
import { type Content, Markup, markup } from './markup';
import { distributionsChart, sweepChart } from './overview-charts';
import { runCharts } from './run-charts';
import { CLOCK_COLOURS, COLOURS, seriesColour, STYLE } from './style';
import { drawTables } from './tables';

const KERNEL_NAME_LENGTH = 100;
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
${findings.map(({ code, message }) => markup`<li><code>${code}</code> ${message}</li>`)}
${findings.length === 0 && markup`<li class="none">No findings.</li>`}
${result.kind === 'run' && caveatsOf(result).map((caveat) => markup`<li class="caveat">${caveat}</li>`)}
</ul>`;
}

function drawRun(result: RunResult): Markup {
  const { run } = result.analysis;
  const bars = CLOCKS.map(({ key, label, meaning }): Bar => {
    const { min, median, p95 } = run[key];
    return { label, detail: meaning, ms: median, rangeMs: [min, p95], colour: CLOCK_COLOURS[key] };
  });
  const noSamples =
    !run.eventMs.samples && ' The file holds statistics only, so there are no samples to plot.';
  return markup`<div>${drawBars(bars)}<p class="note">${BAR_NOTE}${noSamples}</p></div>
${drawFindings(result)}
${drawCharts(runCharts(result.analysis))}`;
}

function drawTrace(result: TraceResult): Markup {
  const { kernels, uploads, readbacks, spanMs, busyMs, topKernels } = result.analysis;
  const shares: Bar[] = [
    { label: 'Kernels', detail: 'compute', ms: kernels.sumMs, colour: COLOURS.gpu },
    { label: 'Uploads', detail: 'host to GPU', ms: uploads.sumMs, colour: COLOURS.green },
    { label: 'Read-backs', detail: 'GPU to host', ms: readbacks.sumMs, colour: COLOURS.yellow },
    { label: 'Idle', detail: 'no work on any stream', ms: spanMs - busyMs, colour: COLOURS.faint },
  ];
  const costliest = topKernels.map(({ name, count, sumMs }): Bar => ({
    label: kernelName(name, KERNEL_NAME_LENGTH),
    detail: `${amount(count)}×`,
    ms: sumMs,
    colour: COLOURS.gpu,
  }));
  return markup`${drawBars(shares)}
${drawFindings(result)}
${costliest.length > 0 && markup`<div class="kernels"><h3>Costliest kernels</h3>${drawBars(costliest)}</div>`}`;
}

function drawResult(result: Result, numbered: boolean): Markup {
  const heading = markup`<header><h2>${tagOf(result)} ${nameOf(result)}</h2><p class="faint">${provenanceOf(result)}</p></header>`;
  return markup`<section>${numbered && heading}${result.kind === 'run' ? drawRun(result) : drawTrace(result)}</section>`;
}

function drawOverview(runs: RunResult[]): Markup {
  const bars = runs.map((result, index): Bar => {
    const { run, lesson } = result.analysis;
    const { min, median, p95 } = coveringClock(run, lesson);
    return {
      label: `${tagOf(result)} ${nameOf(result)}`,
      detail: provenanceOf(result) + (lesson.kind === 'missed-work' ? ' · wall clock' : ''),
      ms: median,
      rangeMs: [min, p95],
      colour: seriesColour(index),
      remark: (result.isBaseline ?? result.comparison) ? speedupCell(result) : undefined,
    };
  });
  const sweep = sweepChart(runs);
  return markup`<section><h2>Time per call</h2>
<div>${drawBars(bars)}<p class="note">${BAR_NOTE}</p></div>
${drawCharts([...sweep, ...distributionsChart(runs)])}
</section>`;
}

/** One page that needs no network and runs no script. */
export function formatPage(results: Result[]): string {
  const only = results.length === 1 ? results[0] : undefined;
  const numbered = !only;
  const runs = runsOf(results);
  const title = only ? nameOf(only) : `${results.length} results side by side`;
  const tables = [...runTables(runs, numbered), ...traceTables(tracesOf(results), numbered)];
  const figures = markup`<section><h2>All figures</h2>${drawTables(tables, numbered)}</section>`;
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
${runs.length > 1 && drawOverview(runs)}
${runs.length > 1 ? [figures, details] : [details, figures]}
<footer>Written by gpu-timing-explainer. Spread is the width of the middle half of the samples, as a share of their median.</footer>
</main></body>
</html>
`.source;
}
