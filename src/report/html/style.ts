// The colours and the style sheet of the page.
import { PALETTE } from '../../common/palette';

export const CLOCK_COLOURS = {
  submitMs: PALETTE.cpu,
  eventMs: PALETTE.gpu,
  wallMs: PALETTE.accent,
  gpuMs: PALETTE.event,
  freeMs: PALETTE.queue,
};

export const BLUE = '#5b8cff';
const SERIES_COLOURS = [PALETTE.accent, PALETTE.event, PALETTE.timer, PALETTE.queue, PALETTE.text, BLUE];

export function pickSeriesColour(index: number): string {
  // Beyond the list, each hue is a golden angle (137.5°) from the last, which keeps the hues far apart.
  return SERIES_COLOURS[index] ?? `hsl(${Math.round(index * 137.5 + 235) % 360} 80% 68%)`;
}

const CSS_VARIABLES = Object.entries(PALETTE).map(([name, colour]) => `--${name}: ${colour};`);

export const STYLE = `
:root { color-scheme: dark; print-color-adjust: exact; -webkit-print-color-adjust: exact; ${CSS_VARIABLES.join(' ')} }
* { box-sizing: border-box; margin: 0; padding: 0; }
body { background: var(--background); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  font-variant-numeric: tabular-nums; }
main { display: grid; gap: 20px; grid-template-columns: minmax(0, 1fr); max-width: 1080px; margin: auto;
  padding: clamp(14px, 3vw, 32px) clamp(10px, 3vw, 24px); }
main > header, footer { padding: 0 6px; }
h1 { font-size: clamp(18px, 3.5vw, 26px); line-height: 1.2; margin: 4px 0; }
h2 { font-size: 20px; line-height: 1.3; }
h3, figcaption { font-size: 15px; font-weight: 600; }
ul { list-style: none; }
small, .note, .faint, .axis-title, footer { color: var(--faint); }
small, .note, footer { font-size: 13px; }
.kicker { color: var(--accent); font-size: 13px; font-weight: 600; letter-spacing: .1em; text-transform: uppercase; }
.strong, .good { font-weight: 600; }
.good { color: var(--event); }
.warning { color: var(--timer); }
section, .fold > div { display: grid; gap: 22px; grid-template-columns: minmax(0, 1fr); }
section { padding: clamp(14px, 3vw, 28px); background: var(--panel); border: 1px solid var(--edge); border-radius: 14px; }
.fold { margin-top: -10px; }
.fold > summary { color: var(--accent); cursor: pointer; }
.fold > div { margin-top: 14px; }

.bars { display: grid; gap: 14px; grid-template-columns: minmax(0, 1fr); }
.bars li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 3px 10px; align-items: baseline; }
.bars p { display: flex; flex-wrap: wrap; gap: 0 10px; align-items: baseline; }
.bars strong { font-size: 19px; text-align: right; white-space: nowrap; }
.bars b { font-weight: 600; }
.bars + .note, pre + .note, h3 + .bars, h3 + .findings { margin-top: 10px; }
.bars details { color: var(--faint); font: 12px/1.5 ui-monospace, monospace; }
.bars summary { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; cursor: pointer; }
.track, .aside, .bars details { grid-column: 1 / -1; }
.track { position: relative; height: 14px; border-radius: 4px; background: var(--background); }
.track i { display: block; height: 100%; min-width: 2px; border-radius: 4px; }
.track u { position: absolute; top: 2px; height: 10px; border: solid #fff; border-width: 0 1px;
  background: linear-gradient(#fff, #fff) center / 100% 2px no-repeat; filter: drop-shadow(0 0 1px #000); }

.verdict { display: grid; grid-template-columns: minmax(3.8em, auto) minmax(0, 1fr); gap: 6px 16px; align-items: baseline; }
.verdict dt { color: var(--faint); overflow-wrap: normal; }
.verdict small { display: inline-block; font-weight: 400; color: var(--faint); }
.verdict code { display: block; width: fit-content; margin-top: 4px; padding: 3px 8px; border-radius: 6px; background: var(--code); color: var(--text); font: 14px/1.5 ui-monospace, monospace; }
.answer { gap: 10px 16px; font-size: 17px; }
.answer dt { font-size: 15px; }
.answer [data-label="Try"] { padding: 8px 12px; border-left: 3px solid var(--accent); border-radius: 4px; background: #a8a8ff2e; color: #fff; font-weight: 500; }
section:first-of-type dd:first-of-type { font-size: clamp(19px, 3vw, 26px); line-height: 1.25; }
section:first-of-type [data-label="Trace"]:first-of-type { font-size: 19px; }
div > h2:has(+ .verdict) { font-size: 17px; }
div > h2 + .verdict { margin-top: 10px; }
pre { -webkit-user-select: all; user-select: all; cursor: copy; padding: 12px 14px; overflow-x: auto; border-radius: 8px; background: var(--background); font: 14px/1.5 ui-monospace, monospace; }

.lanes { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 5px 10px; align-items: center; margin: 8px 0; font-size: 13px; }
.lanes > :not(b) { position: relative; width: 100%; height: 28px; border-radius: 4px; background: var(--code); overflow: hidden; }
.lanes path { stroke-width: 2; opacity: var(--fill); shape-rendering: crispEdges; }
/* A pale yellow over the CPU's blue would look green, so short waits are drawn thinner instead. */
.lanes [stroke="${PALETTE.timer}"] path { stroke-width: calc(2px * var(--fill)); opacity: 1; }
.lanes .cpu { color: var(--cpu); }
.lanes .gpu { color: var(--gpu); }
.line-lane p { position: absolute; display: flex; gap: 6px; justify-content: center; align-items: center; height: 100%; container-type: inline-size;
  overflow: hidden; white-space: nowrap; border-radius: 4px; box-shadow: inset -1px 0 var(--code); background: #4a4f8c; font: 12px ui-monospace, monospace; }
.line-lane .cause { background: var(--accent); color: var(--code); }
.line-lane small { padding-left: 3px; color: inherit; font: inherit; }
.line-lane b { padding-right: 4px; }
.line-lane code { overflow: hidden; text-overflow: ellipsis; font: inherit; }
@container (width < 130px) { .line-lane code { display: none; } }
@container (width < 76px) { .line-lane b { display: none; } }
@container (width < 28px) { .line-lane small { display: none; } }

.findings { display: grid; gap: 8px; }
.findings li { padding: 10px 14px; border-left: 3px solid var(--timer); border-radius: 4px; background: var(--background); }
.findings .none { border-color: var(--event); }
.findings code { margin-right: 6px; color: var(--timer); font: 600 14px ui-monospace, monospace; }

.charts { display: grid; gap: 28px 36px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); }
.axis-title { margin: 2px 0 10px; font-size: 12px; }
.axis-title.across { margin: 24px 0 0; text-align: right; }
.plot { height: 180px; margin-right: 18px; font-size: 12px; }
.plot svg { display: block; width: 100%; height: 100%; overflow: visible; }
.plot line { stroke: var(--edge); }
.plot text { fill: var(--faint); }
.plot polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.plot circle, .plot rect { fill: currentColor; }
.columns rect { stroke: var(--panel); }
.dotted-line polyline { stroke-width: 1.25; }
.dashed-line polyline { stroke-width: 1.25; stroke-dasharray: 5 4; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; font-size: 13px; }
.legend i { display: inline-block; width: 16px; margin-right: 6px; border-top: 3px solid; vertical-align: middle; }
.legend .dashed-line { border-top: 2px dashed; }
.roofline .plot { height: clamp(220px, 30vw, 300px); margin-top: 30px; }
.lead { margin: 4px 0 10px; }
.roofline .legend, .roofline .note { margin-top: 8px; }
.mark line { stroke: currentColor; opacity: .45; }
.mark circle { stroke: var(--panel); fill-opacity: .85; }
.mark text { fill: currentColor; font-size: 14px; font-weight: 600; }
.marks { columns: 380px; column-gap: 36px; margin: 12px 0; padding-left: 22px; font-size: 14px; }
.marks li { padding-bottom: 6px; break-inside: avoid; }
.marks small { display: block; }
b.far, .far text { color: var(--wrong); }
.far circle { stroke: var(--wrong); stroke-width: 4; }
.far line { color: var(--wrong); opacity: 1; }

.tables { display: grid; gap: 22px; grid-template-columns: minmax(0, 1fr); }
.tables.narrow { display: block; columns: 420px; column-gap: 36px; }
.narrow table { margin-bottom: 20px; break-inside: avoid; }
.scroll { overflow-x: auto; }
.wide-hint { display: none; }
table { width: 100%; border-collapse: collapse; font-size: 14px; table-layout: fixed; }
th, td { padding: 6px 12px 6px 0; border-bottom: 1px solid var(--edge); text-align: left; vertical-align: top; }
thead th { color: var(--accent); font-weight: 600; }
tbody th { color: var(--faint); font-weight: 400; }
tbody th.under { padding-left: 14px; }
tr > :first-child { position: sticky; left: 0; width: var(--label); background: var(--panel); }
.tables { --label: 180px; --column: 130px; }
.scroll table { min-width: calc(var(--label) + var(--count) * var(--column)); }
.narrow thead th { white-space: nowrap; }
.narrow .headed { --label: 20%; }
.listing { display: block; margin: 8px 0; padding: 6px 8px; border-radius: 8px; background: var(--code); font-size: 13px; }
.listing > * { display: block; }
.listing tr { display: grid; grid-template-columns: minmax(0, 1fr) repeat(var(--count), 70px); align-items: baseline; margin-top: 2px; }
.listing tr > * { position: static; width: auto; padding: 3px 4px 3px 0; border: 0; background: none; color: inherit; font-weight: 400; text-align: right; }
.listing thead tr { align-items: end; color: var(--faint); overflow-wrap: normal; }
.listing tr > :first-child { display: flex; align-items: baseline; text-align: left; }
.listing [scope="rowgroup"] { grid-column: 1 / -1; color: var(--accent); }
.listing tbody [scope="row"] { background: linear-gradient(90deg, color-mix(in srgb, var(--lit) 32%, transparent) var(--share), transparent 0); }
.listing small { flex: none; width: 5ch; padding-left: 4px; }
.listing span { padding-left: calc(var(--indents) * 3ch + 2ch); text-indent: -2ch; }
.listing code { font-family: ui-monospace, monospace; }
.listing .cause { border-radius: 3px; outline: 1px solid var(--timer); outline-offset: 1px; }
.listing mark { margin-left: 1ch; background: none; color: var(--timer); font-weight: 600; white-space: nowrap; }
.listing tfoot { margin-top: 6px; border-top: 1px solid var(--edge); color: var(--faint); }
@media (max-width: 800px) {
  .listing { font-size: 12px; }
  .listing tr { display: flex; flex-wrap: wrap; justify-content: end; column-gap: 10px; }
  .listing tr > :first-child { width: 100%; }
  .listing thead, .listing td:empty { display: none; }
  .listing tbody tr + tr { border-top: 1px solid var(--edge); }
  .listing td { padding-top: 0; }
  .listing td::after { content: " " attr(data-unit); color: var(--faint); }
}
section { container-type: inline-size; }
@media (min-width: 561px) {
  @container (width < 570px) { .of-3 { display: block; } }
  @container (width < 700px) { .of-4 { display: block; } }
}
@media (max-width: 560px) {
  @container (width < 402px) { .of-3 { display: block; } }
  @container (width < 498px) { .of-4 { display: block; } }
  .verdict { gap: 6px 10px; }
  .answer { display: block; font-size: 15px; }
  .answer dt { margin-top: 10px; font-size: 12px; }
  .answer dt:first-child { margin-top: 0; }
  table { font-size: 13px; }
  th, td { padding-right: 8px; }
  .tables { --label: 114px; --column: 96px; }
  .narrow { --label: 140px; }
  .narrow .headed { --label: 17%; font-size: 12px; }
}
@media print {
  html { background: var(--background); }
  .note.wide-hint { display: none; }
  .scroll table { min-width: 0; }
  table, figure, .bars li { break-inside: avoid; }
  ::details-content { content-visibility: visible; }
}
`;
