// A trace can take hundreds of megabytes. A video needs one step of it, so its props file keeps only that step,
// with the timeline compressed.
import { greatest, groups, groupSort, max, min, sum } from 'd3-array';
import { validateWithSchema } from '../file/errors';
import { isJsonObject } from '../../common/json-values';
import { readSavedTimeline } from '../read-timeline';
import type { SavedTimeline } from '../schema/timeline';
import { type SavedStep, savedStepSchema } from '../schema/trace-step';
import {
  countEvents,
  getEndUs,
  type GpuWork,
  type OperatorTotal,
  type Span,
  type Timeline,
  type WorkOrigin,
} from '../timeline';
import { isTrace, readTrace } from './read-trace';
import { mergeOperatorRows, pickWorkOrigin, pickWorkTotal } from './totals';
import { findTypicalStep, type Step } from './typical-step';

/** The step is cut into this many slices of time. Events that start in the same slice are saved as one row. */
const SLICE_COUNT = 400;
const MAX_DETAILED_OPERATORS = 200;
const MAX_SYMBOL_LENGTH = 240;

const buildOriginKey = (origin: WorkOrigin) => JSON.stringify(pickWorkOrigin(origin));
const buildInputsKey = ({ operator, phase, shapes, types, args }: OperatorTotal) =>
  JSON.stringify([operator, phase, shapes, types, args]);
const buildStreamKey = ({ device, stream }: GpuWork) => `${device} ${stream}`;

const roundUs = (us: number) => Math.max(0, Number(us.toFixed(3)));

/** Keeps the costliest rows whole. The others lose their symbols and inputs, and are then merged. */
function reduceOperators(rows: OperatorTotal[]): OperatorTotal[] {
  // A costly operator keeps its cheap kernels too, because its calls may be counted on any of its rows.
  const costlyRows = rows.slice(0, MAX_DETAILED_OPERATORS).filter((row) => row.shapes);
  const costlyInputs = new Set(costlyRows.map(buildInputsKey));
  const isKeptWhole = (row: OperatorTotal, index: number) =>
    index < MAX_DETAILED_OPERATORS || costlyInputs.has(buildInputsKey(row));
  const cheapRows = rows
    .filter((row, index) => !isKeptWhole(row, index))
    .map((row) => ({ ...pickWorkOrigin(row), count: row.count, sumUs: row.sumUs, layer: row.layer }));
  return [...rows.filter(isKeptWhole), ...mergeOperatorRows(cheapRows)];
}

/**
 * Merges the spans that start in the same slice of the step and have the same `getLane`. It returns the table of
 * the merged rows, and the longest span of each row, from which the row takes its other columns.
 */
function mergeBySlice<Item extends Span>(
  spans: Item[],
  step: { startUs: number; endUs: number },
  getLane: (span: Item) => string = () => '',
): { table: SavedTimeline['launches']; longest: Item[] } {
  const findSlice = ({ startUs }: Span) =>
    Math.floor(((startUs - step.startUs) / (step.endUs - step.startUs)) * SLICE_COUNT);
  const rows = groups(spans, (span) => `${findSlice(span)} ${getLane(span)}`).map(([, members]) => members);
  const findStartUs = (members: Item[]) => min(members, (span) => span.startUs) ?? 0;
  return {
    table: {
      startUs: rows.map((members) => roundUs(findStartUs(members) - step.startUs)),
      durationUs: rows.map((members) => roundUs((max(members, getEndUs) ?? 0) - findStartUs(members))),
      count: rows.map((members) => countEvents(members)),
      busyUs: rows.map((members) => roundUs(sum(members, (span) => span.busyUs))),
    },
    longest: rows.flatMap((members) => greatest(members, (span) => span.busyUs) ?? []),
  };
}

/** Turns the timeline of one call into the form in which a file stores it. */
function compressTimeline(timeline: Timeline): SavedTimeline {
  const call = timeline.calls[0] ?? { startUs: 0, returnUs: 0, endUs: 0 };
  const countFromStart = (atUs: number) => roundUs(atUs - call.startUs);
  const work = mergeBySlice(timeline.work, call, buildStreamKey);
  const waits = mergeBySlice(timeline.waits, call);
  const busiestStreams = groupSort(
    timeline.work,
    (pieces) => -sum(pieces, (it) => it.busyUs),
    buildStreamKey,
  );

  // Each operator gets a total of its own, so one index serves for both lists.
  const operators = reduceOperators(timeline.operators);
  const indexByOrigin = new Map(operators.map((row, index) => [buildOriginKey(row), index]));
  const workIndices = work.longest.map((piece) => indexByOrigin.get(buildOriginKey(piece)) ?? 0);
  return {
    returnUs: countFromStart(call.returnUs),
    busyUs: timeline.busyUs,
    totals: operators.map((row) => ({
      ...pickWorkTotal(row),
      symbol: row.symbol?.slice(0, MAX_SYMBOL_LENGTH),
    })),
    operators: operators.map((row, index) => {
      const { operator, phase, count, sumUs, shapes, types, args, calls, layer } = row;
      return { name: operator, phase, total: index, count, sumUs, shapes, types, args, calls, layer };
    }),
    layers: timeline.layers,
    work: {
      ...work.table,
      total: workIndices,
      operator: workIndices,
      stream: work.longest.map((piece) => busiestStreams.indexOf(buildStreamKey(piece))),
      launchUs: work.longest.map(({ launchUs }) =>
        launchUs === undefined ? null : countFromStart(launchUs),
      ),
    },
    launches: mergeBySlice(timeline.launches, call).table,
    waits: { ...waits.table, kind: waits.longest.map((wait) => wait.kind) },
  };
}

/** Replaces a trace by its typical step. Any other document is returned as it is. */
export function reduceTraceToStep<Document>(document: Document, fileName: string): Document | SavedStep {
  if (!isTrace(document)) return document;
  const step = findTypicalStep(readTrace(document, fileName));
  return { traceStep: { ...step, timeline: compressTimeline(step.timeline) } };
}

/** Reads the typical step of a trace, or a step that was saved. Any other document gives undefined. */
export function readTraceStep(document: unknown, fileName: string): Step | undefined {
  const reduced = reduceTraceToStep(document, fileName);
  if (!isJsonObject(reduced) || !('traceStep' in reduced)) return undefined;
  const { traceStep } = validateWithSchema(savedStepSchema, reduced, fileName, []);
  return { ...traceStep, timeline: readSavedTimeline(traceStep.timeline) };
}
