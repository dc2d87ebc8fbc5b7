import { toScreenText } from '../common/screen-text';
import type { Analysis } from '../analysis/run-analysis';
import { isAlwaysBusy } from '../analysis/breakdown';
import type { FindingCode } from '../analysis/findings';
import { chooseCoveringClock } from '../analysis/clock-pattern';

const TENSOR_METHODS = ['item', 'cpu', 'cuda', 'to', 'tolist', 'numpy', 'copy_', 'nonzero'];

/** A function as it is called: ".item()" or "GradScaler.step()". */
export const formatCalledName = (name: string) =>
  toScreenText(`${TENSOR_METHODS.includes(name) ? '.' : ''}${name}()`);

/** The analysis, with short names for what a film quotes of it. Times are in milliseconds, and absent if unknown. */
export function summarizeRun(analysis: Analysis) {
  const { run, lesson, findings, breakdown, slowTail } = analysis;
  // Where the report gives an idle time, the events' time is not called the GPU's work.
  const isAllWork = analysis.eventIsWork && breakdown !== undefined && isAlwaysBusy(breakdown);
  const clock = chooseCoveringClock(run, lesson);
  const site = breakdown?.hiddenSync?.site;
  const waiter = site?.inside ?? site?.call;
  const backward = run.autograd?.backward;
  return {
    ...analysis,
    isAllWork,
    found: (code: FindingCode) => findings.some((finding) => finding.code === code),
    submit: run.submitMs.median,
    event: run.eventMs.median,
    wall: run.wallMs.median,
    /** The events, or the wall clock if they missed work. `whole` is its median. */
    clock,
    whole: clock.median,
    busy: isAllWork ? run.eventMs.median : breakdown?.busyMs,
    idleShare: isAllWork ? 0 : breakdown?.idleShare,
    hostWork: breakdown?.cpu?.otherMs,
    /** For a hidden sync: how long it waits, in which function, and at which file and line. */
    wait: breakdown?.hiddenSync?.waitMs,
    waitName: waiter && formatCalledName(waiter),
    waitSite: site && toScreenText(`${site.file}:${site.line}`),
    /** Known only where a slow tail pulls the mean away from the median. */
    mean: slowTail?.meanMs,
    kernels: run.kernels && Math.round(run.kernels.count),
    mode: backward === undefined ? undefined : backward ? ('training' as const) : ('inference' as const),
  };
}

export type RunSummary = ReturnType<typeof summarizeRun>;
