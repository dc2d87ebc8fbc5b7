// Chooses which of the user's lines a listing shows, and in what order of importance.
import { sort } from 'd3-array';
import type { CostlyLine } from '../analysis/costly-line';
import { type CallLine, type LineFacts, listOwnLoops } from '../analysis/lines';
import { toScreenText } from '../common/screen-text';
import type { Words } from '../words';
import { formatNonzeroPercent, formatWholeNumber } from '../words/figures';

/** A line with a smaller share would take room and say nothing. */
const LEAST_LISTED_SHARE = 0.03;

export interface ListedLine {
  id: number;
  file: string;
  line: number;
  function?: string;
  /** The file and the function. Lines of different functions are set apart. */
  scope: string;
  code: string;
  /** The costly line, the head of a loop, or any other line. */
  role: 'costly' | 'loop' | 'other';
  /** The share by which the line is lit. A loop's head has none. */
  share: number;
  /** Its share, or a loop's count such as "× 1444". */
  figure: string;
  /** The ids of the loops that enclose it in its own function. */
  loopIds: number[];
}

const nameScope = (line: LineFacts) => `${line.file} ${line.function ?? ''}`;

/** With --no-source a line's text is not recorded, so the function that it calls stands for it. */
function formatCode({ text, inside, loop, function: name }: LineFacts): string {
  return toScreenText(text?.trim() ?? (loop ? 'for ...:' : `${inside ?? name ?? 'call'}(...)`));
}

/**
 * Lists the costly line, then `loop`, and then the other lines, those of that loop first. A picture shows as many
 * of them as it has room for.
 */
export function listLinesByImportance(
  costly: CostlyLine,
  loop: LineFacts | undefined,
  lines: CallLine[],
  words: Words,
): ListedLine[] {
  function toListed(line: LineFacts, role: ListedLine['role'], share: number): ListedLine {
    const inCall = lines.find(({ id }) => id === line.id);
    return {
      id: line.id,
      file: toScreenText(line.file),
      line: line.line,
      function: line.function && toScreenText(line.function),
      scope: nameScope(line),
      code: formatCode(line),
      role,
      share,
      figure:
        role === 'loop' ? `×\u00a0${formatWholeNumber(line.runs ?? 0, words)}` : formatNonzeroPercent(share),
      loopIds: inCall ? listOwnLoops(inCall).map(({ id }) => id) : [],
    };
  }
  const first = [toListed(costly, 'costly', costly.share)];
  if (loop && loop.id !== costly.id) first.push(toListed(loop, 'loop', 0));
  // The other lines' shares are of a usual call, and cannot stand beside a share of a slow one.
  if (costly.why === 'slow-runs') return first;

  const getShare = (line: CallLine) => (costly.why === 'gpu' ? (line.gpuShare ?? 0) : line.cpuShare);
  // A share that includes the functions which the line calls would be counted twice beside their lines.
  const isCountedIn = (line: CallLine) =>
    costly.why === 'cpu' && costly.share > costly.cpuShare && line.callers.some(({ id }) => id === costly.id);
  // A caller such as `trainer.train()` holds all of a library's work, and would outshine the line to change.
  const isOutshining = (line: CallLine) =>
    getShare(line) > costly.share && costly.callers.some(({ id }) => id === line.id);
  const others = lines.filter(
    (line) =>
      !first.some(({ id }) => id === line.id) &&
      getShare(line) >= LEAST_LISTED_SHARE &&
      !isCountedIn(line) &&
      !isOutshining(line),
  );
  const isInLoop = (line: CallLine) => line.loops.some(({ id }) => id === loop?.id);
  const ranked = sort(
    others,
    (line) => !isInLoop(line),
    (line) => -getShare(line),
  );
  const outerLoops = costly.loops.filter(
    (it) => loop && it.id !== loop.id && (it.runs ?? 0) > 1 && nameScope(it) === nameScope(loop),
  );
  return [
    ...first,
    ...outerLoops.map((line) => toListed(line, 'loop', 0)),
    ...ranked
      .filter(({ id }) => !outerLoops.some((it) => it.id === id))
      .map((line) => toListed(line, 'other', getShare(line))),
  ];
}

/** Puts lines in the order of their files, and indents each under the listed loops that enclose it. */
export function arrangeAsSource(lines: ListedLine[], indent: string): ListedLine[] {
  const isListed = (loopId: number) => lines.some(({ id }) => id === loopId);
  return sort(
    lines,
    ({ file }) => file,
    ({ line }) => line,
  ).map((line) => ({ ...line, code: indent.repeat(line.loopIds.filter(isListed).length) + line.code }));
}
