// Gives every measurement its lines in today's form, whether the probe traced them, sampled them, or saw only
// those that wait.
import { groups, sum } from 'd3-array';
import type { SampledLine, SavedLine, SourceLine, SyncSite, TracedCall } from './schema/lines';
import type { Measurement } from './schema/measurement';

export const isSameLine = (a: SourceLine, b: SourceLine): boolean => a.file === b.file && a.line === b.line;

/** Groups the rows that are about the same line of code. No group is empty. */
export function groupByLine<Row extends SourceLine>(rows: Row[]): [Row, ...Row[]][] {
  return groups(rows, ({ file, line }) => `${file}:${line}`).map(([, group]) => group as [Row, ...Row[]]);
}

/** An older probe listed a line once for each thing that it was under, the costliest first. */
function convertSampledLines(sampled: SampledLine[], callMs: number): TracedCall {
  const costly = groupByLine(sampled).map((rows) => ({ ...rows[0], share: sum(rows, (row) => row.share) }));
  const lines: SavedLine[] = costly.map(({ share, ...line }) => ({
    ...line,
    callers: undefined,
    cpuMs: share * callMs,
  }));
  const findOrAdd = (caller: SourceLine) => {
    const index = lines.findIndex((line) => isSameLine(line, caller));
    return index < 0 ? lines.push({ ...caller, cpuMs: 0 }) - 1 : index;
  };
  const callersByLine = costly.map(({ callers }) => callers?.map(findOrAdd));
  return {
    lines: lines.map((line, index) => ({ ...line, callers: callersByLine[index] })),
    rest: { cpuMs: Math.max(0, callMs - sum(lines, (line) => line.cpuMs)) },
  };
}

/** A line that waits may not be listed yet: it was too cheap to be sampled, or is inside compiled code. */
function addWaitingLines({ lines, rest }: TracedCall, syncs: SyncSite[]): TracedCall {
  const unlisted = syncs.filter((site) => !lines.some((line) => isSameLine(line, site)));
  const scale = Math.min(1, rest.cpuMs / sum(unlisted, (site) => site.waitMs) || 0);
  const added = groupByLine(unlisted).map((sites) => {
    const { file, line, function: name, text, inside } = sites[0];
    return { file, line, function: name, text, inside, cpuMs: sum(sites, (site) => site.waitMs) * scale };
  });
  const restMs = Math.max(0, rest.cpuMs - sum(added, (line) => line.cpuMs));
  return { lines: [...lines, ...added], rest: { ...rest, cpuMs: restMs } };
}

export function readLineCosts(
  { lineCosts, cpuLines, syncs = [] }: Pick<Measurement, 'lineCosts' | 'cpuLines' | 'syncs'>,
  submitMs: number,
): Measurement['lineCosts'] {
  const usual = addWaitingLines(
    lineCosts?.usual ?? convertSampledLines(cpuLines?.usual ?? [], submitMs),
    syncs,
  );
  // Only the shares of a slow call's lines are used, so its length does not matter.
  const slow = lineCosts?.slow ?? (cpuLines?.slow && convertSampledLines(cpuLines.slow, 1));
  return usual.lines.length > 0 || slow ? { ...lineCosts, usual, slow } : lineCosts;
}
