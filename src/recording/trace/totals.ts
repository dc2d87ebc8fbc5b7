// Sums up the work of a trace by kernel, by operator and by layer, as the probe does for a measurement.
import { greatest, groups, sort, sum } from 'd3-array';
import {
  type GpuWork,
  type OperatorTotal,
  sumWorkTotals,
  type Timeline,
  type WorkOrigin,
  type WorkTotal,
} from '../timeline';
import { sumWorkByLayer } from './layer-totals';

export function pickWorkOrigin({ kind, name, operator, phase }: WorkOrigin): WorkOrigin {
  return { kind, name, operator, phase };
}

/** The part of a row that describes its kernel, without its operator. */
export function pickWorkTotal({ kind, name, symbol, count, sumUs, bytes }: OperatorTotal): WorkTotal {
  return { kind, name, symbol, count, sumUs, bytes };
}

/** The layer in which most of the time of these rows was spent. */
function findMainLayer(rows: OperatorTotal[]): string | undefined {
  const rowsByLayer = groups(rows, (row) => row.layer);
  return greatest(rowsByLayer, ([, layerRows]) => sum(layerRows, (row) => row.sumUs))?.[0];
}

function addUpRows<Row extends OperatorTotal>(first: Row, rows: Row[]): Row {
  const total = { ...first, ...sumWorkTotals(rows) };
  if (first.calls !== undefined) total.calls = sum(rows, (row) => row.calls);
  const layer = findMainLayer(rows);
  if (layer !== first.layer) total.layer = layer;
  return total;
}

/** Merges the rows that differ only in their amounts and their layers. The costliest row comes first. */
export function mergeOperatorRows<Row extends OperatorTotal>(rows: Row[]): Row[] {
  const buildKey = (row: Row) =>
    JSON.stringify([row.kind, row.name, row.operator, row.phase, row.shapes, row.types, row.args]);
  // A symbol may be thousands of characters long, so rows are grouped by it first, and no key copies it.
  const equalRows = groups(rows, (row) => row.symbol, buildKey).flatMap(([, rowsByKey]) => rowsByKey);
  const merged = equalRows.flatMap(([, alike]) => (alike[0] ? addUpRows(alike[0], alike) : []));
  return sort(merged, (row) => -row.sumUs);
}

export function sumTraceWork(work: GpuWork[]): Pick<Timeline, 'totals' | 'operators' | 'layers'> {
  const { layers, rowNames } = sumWorkByLayer(work);
  const rows = work.map(({ kind, name, operator, phase, details, place, durationUs }) => {
    const layer = rowNames.get(place?.layer ?? '');
    return { kind, name, operator, phase, count: 1, sumUs: durationUs, layer, ...details };
  });
  const operators = mergeOperatorRows(rows);
  return { totals: mergeOperatorRows(operators.map(pickWorkTotal)), operators, layers };
}
