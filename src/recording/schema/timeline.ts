import { max, sort } from 'd3-array';
import * as z from 'zod';
import {
  getEndUs,
  layerTotalSchema,
  microseconds,
  PHASES,
  type Span,
  type Timeline,
  WAIT_KINDS,
  wholeNumber,
  type WorkTotal,
  workTotalSchema,
} from '../timeline';
import { nameKernel } from '../kernel-names';
import { normalizeSymbol, normalizeType } from '../windows-names';

const MAX_ROWS = 100_000;

const column = <Cell extends z.ZodType>(cell: Cell) => z.array(cell).max(MAX_ROWS);

const spanColumns = {
  startUs: column(microseconds),
  durationUs: column(microseconds),
  count: column(wholeNumber).optional(),
  busyUs: column(microseconds).optional(),
};

function table<Columns extends z.ZodRawShape>(columns: Columns) {
  const lengths = (it: object) => Object.values(it).flatMap((cells?: unknown[]) => cells?.length ?? []);
  return z
    .object({ ...spanColumns, ...columns })
    .refine((it) => new Set(lengths(it)).size === 1, { error: 'its lists must be of equal length' });
}

/** One call as a measurement holds it: tables stored by column, which is several times smaller. */
export const savedTimelineSchema = z
  .object({
    returnUs: microseconds,
    busyUs: microseconds,
    totals: column(workTotalSchema),
    /** Here and in `work`, `total` is a place in `totals`. */
    operators: column(
      z.object({
        name: z.string().optional(),
        phase: z.enum(PHASES).optional(),
        total: wholeNumber,
        count: wholeNumber,
        sumUs: microseconds,
        shapes: z.array(z.array(z.number())).optional(),
        types: z.array(z.string()).optional(),
        args: z.array(z.string()).optional(),
        calls: wholeNumber.optional(),
        layer: z.string().optional(),
      }),
    ).optional(),
    layers: column(layerTotalSchema).optional(),
    work: table({
      total: column(wholeNumber),
      /** A place in `operators`. */
      operator: column(wholeNumber.nullable()).optional(),
      stream: column(wholeNumber),
      launchUs: column(microseconds.nullable()),
    }),
    launches: table({}),
    waits: table({ kind: column(z.enum(WAIT_KINDS)) }),
  })
  .refine(({ work, totals }) => work.total.every((place) => place < totals.length), {
    error: 'work.total must hold places in totals',
  })
  .refine(({ operators = [], totals }) => operators.every((it) => it.total < totals.length), {
    error: "each operator's total must be a place in totals",
  });

export type SavedTimeline = z.infer<typeof savedTimelineSchema>;

function readSpanRows<More>(
  columns: SavedTimeline['launches'],
  more: (row: number) => More,
): (Span & More)[] {
  const rows = columns.startUs.map((startUs, row) => {
    const durationUs = columns.durationUs[row] ?? 0;
    const [count, busyUs] = [columns.count?.[row] ?? 1, columns.busyUs?.[row] ?? durationUs];
    return { startUs, durationUs, count, busyUs, ...more(row) };
  });
  return sort(rows, (it) => it.startUs);
}

/** The probe makes a kernel's plain name from its symbol, so a mangled one needs a new name too. */
function demangleKernel(total: WorkTotal): WorkTotal {
  const symbol = total.symbol && normalizeSymbol(total.symbol);
  return symbol && symbol !== total.symbol ? { ...total, symbol, name: nameKernel(symbol) } : total;
}

export function readSavedTimeline({ returnUs, busyUs, ...saved }: SavedTimeline): Timeline {
  const totals = saved.totals.map(demangleKernel);
  const operators = saved.operators?.map(({ total, name, ...rest }) => ({
    ...(totals[total] ?? { kind: 'kernel' as const, name: '' }),
    ...rest,
    ...(rest.types && { types: rest.types.map(normalizeType) }),
    operator: name,
  }));
  const work = readSpanRows(saved.work, (row) => {
    const { kind = 'kernel', name = '' } = totals[saved.work.total[row] ?? 0] ?? {};
    const launchUs = saved.work.launchUs[row] ?? undefined;
    const { operator, phase } = operators?.[saved.work.operator?.[row] ?? -1] ?? {};
    return { kind, name, operator, phase, device: '0', stream: String(saved.work.stream[row]), launchUs };
  });
  return {
    calls: [{ startUs: 0, returnUs, endUs: Math.max(returnUs, max(work, getEndUs) ?? 0) }],
    work,
    launches: readSpanRows(saved.launches, () => ({})),
    waits: readSpanRows(saved.waits, (row) => ({ kind: saved.waits.kind[row] ?? 'sync' })),
    overhead: [],
    totals,
    operators: operators ?? totals,
    layers: saved.layers,
    busyUs,
  };
}
