// A trace can take hundreds of megabytes. A film needs one step of it, and that is what its props file keeps.
import { greatest, groups, groupSort, max, min, sum } from 'd3-array';
import * as z from 'zod';
import { activity } from '../activity';
import { type Step, findTypicalStep } from './typical-step';
import {
  nonNegativeNumber,
  getEndUs,
  countEvents,
  fusableOptimizerSchema,
  mergeOperatorRows,
  pickWorkTotal,
  type OperatorTotal,
  pickWorkOrigin,
  type Span,
  type Timeline,
  type WorkOrigin,
} from '../timeline';
import { validateWithSchema } from '../file/errors';
import { isJsonObject } from '../file/json-values';
import { isTrace, readTrace } from './read-trace';
import { type SavedTimeline, savedTimelineSchema, readSavedTimeline } from '../schema/timeline';

/** Neighbours within one of this many slices of the step are saved as one row. */
const SLICES = 400;
const OPERATORS_IN_FULL = 200;
const LONGEST_SYMBOL = 240;

export const savedStepSchema = z.object({
  traceStep: z.object({
    device: z.object({ name: z.string(), capability: z.string() }).partial(),
    execution: z.object({
      compiled: z.boolean().optional(),
      graphed: z.boolean(),
      anomalyMode: z.boolean(),
      fusableOptimizer: fusableOptimizerSchema.optional(),
    }),
    count: nonNegativeNumber,
    setUpMs: nonNegativeNumber.optional(),
    isSetUp: z.boolean(),
    isPartial: z.boolean().optional(),
    recompiles: z.boolean(),
    cpuCosts: z.array(
      z.object({ share: nonNegativeNumber, inside: z.string().optional(), under: z.string().optional() }),
    ),
    activity,
    timeline: savedTimelineSchema,
  }),
});

const buildOriginKey = (it: WorkOrigin) => JSON.stringify(pickWorkOrigin(it));

/** Keeps the costliest operators whole. The others are summed up without their shapes, to keep the file small. */
function reduceOperators(rows: Timeline['operators']): Timeline['operators'] {
  // A costly operator keeps its cheap kernels too, since its calls may be counted on any of them.
  const inputsKey = (it: OperatorTotal) =>
    JSON.stringify([it.operator, it.phase, it.shapes, it.types, it.args]);
  const withShapes = rows.slice(0, OPERATORS_IN_FULL).filter((it) => it.shapes);
  const costly = new Set(withShapes.map(inputsKey));
  const isWhole = (row: OperatorTotal, at: number) => at < OPERATORS_IN_FULL || costly.has(inputsKey(row));
  const cheap = rows
    .filter((row, at) => !isWhole(row, at))
    .map((it) => ({ ...pickWorkOrigin(it), count: it.count, sumUs: it.sumUs, layer: it.layer }));
  return [...rows.filter(isWhole), ...mergeOperatorRows(cheap)];
}

function compressTimeline({
  calls: [call],
  work,
  launches,
  waits,
  busyUs,
  ...timeline
}: Timeline): SavedTimeline {
  const { startUs: zero = 0, returnUs = 0, endUs = 0 } = call ?? {};
  const rounded = (us: number) => Math.max(0, Number(us.toFixed(3)));
  const sliceOf = ({ startUs }: Span) => Math.floor(((startUs - zero) / (endUs - zero)) * SLICES);

  /** Joins the spans of each slice and lane. Returns the rows' times, and the costliest span of each row. */
  function joined<Each extends Span>(spans: Each[], laneOf: (span: Each) => string = () => '') {
    const parts = groups(spans, (it) => `${sliceOf(it)} ${laneOf(it)}`).map(([, part]) => part);
    const startOf = (part: Each[]) => min(part, (it) => it.startUs) ?? 0;
    const columns = {
      startUs: parts.map((part) => rounded(startOf(part) - zero)),
      durationUs: parts.map((part) => rounded((max(part, getEndUs) ?? 0) - startOf(part))),
      count: parts.map((part) => countEvents(part)),
      busyUs: parts.map((part) => rounded(sum(part, (it) => it.busyUs))),
    };
    return [columns, parts.flatMap((part) => greatest(part, (it) => it.busyUs) ?? [])] as const;
  }

  const operators = reduceOperators(timeline.operators);
  const places = new Map(operators.map((it, place) => [buildOriginKey(it), place]));
  const laneOf = ({ device, stream }: (typeof work)[0]) => `${device} ${stream}`;
  const lanes = groupSort(work, (those) => -sum(those, (it) => it.busyUs), laneOf);
  const [[workColumns, pieces], [waitColumns, longestWaits]] = [joined(work, laneOf), joined(waits)];
  const placesOfWork = pieces.map((it) => places.get(buildOriginKey(it)) ?? 0);
  return {
    returnUs: rounded(returnUs - zero),
    busyUs,
    totals: operators.map((it) => ({ ...pickWorkTotal(it), symbol: it.symbol?.slice(0, LONGEST_SYMBOL) })),
    operators: operators.map((row, total) => {
      const { operator: name, phase, count, sumUs, shapes, types, args, calls, layer } = row;
      return { name, phase, total, count, sumUs, shapes, types, args, calls, layer };
    }),
    layers: timeline.layers,
    work: {
      ...workColumns,
      total: placesOfWork,
      operator: placesOfWork,
      stream: pieces.map((it) => lanes.indexOf(laneOf(it))),
      launchUs: pieces.map(({ launchUs }) => (launchUs === undefined ? null : rounded(launchUs - zero))),
    },
    launches: joined(launches)[0],
    waits: { ...waitColumns, kind: longestWaits.map((it) => it.kind) },
  };
}

/** A trace as its typical step. Any other document stays as it is. */
export function reduceTraceToStep<Document>(
  document: Document,
  name: string,
): Document | z.infer<typeof savedStepSchema> {
  if (!isTrace(document)) return document;
  const step = findTypicalStep(readTrace(document, name));
  return { traceStep: { ...step, timeline: compressTimeline(step.timeline) } };
}

/** The step of a trace, or of what `withTraceCut` has left of one. */
export function readTraceStep(document: unknown, name: string): Step | undefined {
  const cut = reduceTraceToStep(document, name);
  if (!isJsonObject(cut) || !('traceStep' in cut)) return undefined;
  const { traceStep } = validateWithSchema(savedStepSchema, cut, name, []);
  return { ...traceStep, timeline: readSavedTimeline(traceStep.timeline) };
}
