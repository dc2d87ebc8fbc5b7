// Turns the timeline that a file stores by column into a `Timeline`, with one object for each event.
import { max, sort } from 'd3-array';
import type { SavedTimeline } from './schema/timeline';
import { getEndUs, type Span, type Timeline } from './timeline';
import { upgradeTimeline } from './upgrade';

/** The rows of a table, in order of start. `readOtherColumns` adds what the table holds beside its times. */
function readSpanRows<Other>(
  table: SavedTimeline['launches'],
  readOtherColumns: (row: number) => Other,
): (Span & Other)[] {
  const spans = table.startUs.map((startUs, row) => {
    const durationUs = table.durationUs[row] ?? 0;
    const count = table.count?.[row] ?? 1;
    const busyUs = table.busyUs?.[row] ?? durationUs;
    return { startUs, durationUs, count, busyUs, ...readOtherColumns(row) };
  });
  return sort(spans, (span) => span.startUs);
}

export function readSavedTimeline(saved: SavedTimeline): Timeline {
  const {
    returnUs,
    operators: operatorRows,
    work: workTable,
    launches,
    waits,
    ...others
  } = upgradeTimeline(saved);
  // The schema has checked each index, so the default is never used.
  const getTotal = (index = 0) => others.totals[index] ?? { kind: 'kernel' as const, name: '' };

  const operators = operatorRows?.map(({ total, name, ...row }) => ({
    ...getTotal(total),
    ...row,
    operator: name,
  }));
  const work = readSpanRows(workTable, (row) => {
    const { kind, name } = getTotal(workTable.total[row]);
    const { operator, phase } = operators?.[workTable.operator?.[row] ?? -1] ?? {};
    const stream = String(workTable.stream[row]);
    const launchUs = workTable.launchUs[row] ?? undefined;
    return { kind, name, operator, phase, device: '0', stream, launchUs };
  });
  return {
    ...others,
    calls: [{ startUs: 0, returnUs, endUs: Math.max(returnUs, max(work, getEndUs) ?? 0) }],
    work,
    launches: readSpanRows(launches, () => ({})),
    waits: readSpanRows(waits, (row) => ({ kind: waits.kind[row] ?? 'sync' })),
    overhead: [],
    operators: operators ?? others.totals,
  };
}
