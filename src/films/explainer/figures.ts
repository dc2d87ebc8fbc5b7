import type { Analysis } from '../../measurement/analysis/analyze';
import { coveringClock } from '../../measurement/analysis/lesson';
import { formatDuration, formatNumber, roundToDigits, type TimeUnit, unitFor } from '../../measurement/units';
import type { Figures, Wording } from '../../storyboard/words/wording';

/** The medians that the video draws, in milliseconds. */
export interface Times {
  submit: number;
  event: number;
  wall: number;
  whole: number;
  /** Known only from a profiler's pass, and shown only where the event time is not all work. */
  kernels: number | undefined;
  /** The one unit in which they are compared. */
  unit: TimeUnit;
}

export function timesOf({ run, lesson }: Analysis): Times {
  const submit = run.submitMs.median;
  const whole = coveringClock(run, lesson).median;
  const longest = Math.max(submit, whole);
  // "1.27 ms instead of 1350 ms" reads better than "0.00127 s instead of 1.35 s".
  const staysInMs = longest >= 1 && longest < 9995 && submit < 100;
  const hasIdleTime = lesson.kind === 'no-early-return' || lesson.kind === 'too-short';
  return {
    submit,
    event: run.eventMs.median,
    wall: run.wallMs.median,
    whole,
    kernels: hasIdleTime && run.kernels?.count ? run.kernels.sumMs : undefined,
    unit: staysInMs ? 'ms' : unitFor(longest),
  };
}

export function factorOf(ratio: number, words: Wording): string | undefined {
  const rounded = roundToDigits(ratio, ratio < 10 ? 2 : 3);
  const value = rounded < 10 ? rounded : Math.round(rounded);
  return Number.isFinite(value) && value > 1
    ? words.factor(formatNumber(value, words.notation), value)
    : undefined;
}

export function figuresOf({ lesson }: Analysis, times: Times, words: Wording): Figures {
  const show = (ms: number) => formatDuration(ms, words.notation, times.unit);
  return {
    submit: show(times.submit),
    event: show(times.event),
    wall: show(times.wall),
    whole: show(times.whole),
    kernels: times.kernels === undefined ? undefined : show(times.kernels),
    // Of the numbers as shown, so that it passes a viewer's calculator.
    factor: factorOf(roundToDigits(times.whole) / roundToDigits(times.submit), words),
    cause:
      words.causes[(lesson.kind === 'no-early-return' ? lesson.cause : undefined) ?? 'unknown'] ??
      words.causes.unknown,
  };
}
