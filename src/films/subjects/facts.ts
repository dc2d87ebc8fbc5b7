import type { Analysis } from '../../measurement/analysis/analyze';
import type { FindingCode } from '../../measurement/analysis/findings';
import { coveringClock } from '../../measurement/analysis/lesson';
import type { Clock, Run } from '../../measurement/run';
import { screenText } from '../../common/screen-text';

/** The analysis as a film quotes it: one time for each thing, in milliseconds. What a file lacks is absent. */
export interface Facts {
  run: Run;
  found: (code: FindingCode) => boolean;
  submit: number;
  event: number;
  wall: number;
  /** The events, or the wall clock if they missed work. `whole` is its median. */
  clock: Clock;
  whole: number;
  eventIsWork: boolean;
  busy?: number;
  idleShare?: number;
  hostWork?: number;
  /** Present for a hidden sync: how long it waits, in which function, and at which file and line. */
  wait?: number;
  waitName?: string;
  waitSite?: string;
  /** The mean time. Present only where a slow tail pulls it away from the median. */
  mean?: number;
  kernels?: number;
  mode?: 'inference' | 'training';
}

const TENSOR_METHODS = ['item', 'cpu', 'cuda', 'to', 'tolist', 'numpy', 'copy_', 'nonzero'];

/** A function as it is called: ".item()" or "GradScaler.step()". */
export const calledName = (name: string) =>
  screenText(`${TENSOR_METHODS.includes(name) ? '.' : ''}${name}()`);

export function factsOf({ run, lesson, findings, breakdown, eventIsWork, slowTail }: Analysis): Facts {
  const clock = coveringClock(run, lesson);
  const site = breakdown?.hiddenSync?.site;
  const waiter = site?.inside ?? site?.call;
  const backward = run.autograd?.backward;
  return {
    run,
    found: (code) => findings.some((finding) => finding.code === code),
    submit: run.submitMs.median,
    event: run.eventMs.median,
    wall: run.wallMs.median,
    clock,
    whole: clock.median,
    eventIsWork,
    busy: eventIsWork ? run.eventMs.median : breakdown?.busyMs,
    idleShare: eventIsWork ? 0 : breakdown?.idleShare,
    hostWork: breakdown?.cpu?.otherMs,
    wait: breakdown?.hiddenSync?.waitMs,
    waitName: waiter && calledName(waiter),
    waitSite: site && screenText(`${site.file}:${site.line}`),
    mean: slowTail?.meanMs,
    kernels: run.kernels && Math.round(run.kernels.count),
    mode: backward === undefined ? undefined : backward ? 'training' : 'inference',
  };
}
