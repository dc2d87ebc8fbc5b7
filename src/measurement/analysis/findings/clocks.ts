import type { Run } from '../../run';
import { formatDuration } from '../../units';
import type { HoldCause, Lesson } from '../lesson';
import { counted, type Finding } from './finding';

const CAUSES: Record<HoldCause, string> = {
  'launch-blocking': 'CUDA_LAUNCH_BLOCKING makes every launch wait for its kernel. Unset it.',
  'hidden-sync':
    'The call waits for the GPU inside. Look for .item(), .cpu(), a printed tensor or synchronize(), and move it out of the timed code.',
  'many-launches':
    'The GPU finishes these small kernels faster than the CPU launches them. Try a larger batch, torch.compile or a CUDA graph.',
  'full-queue':
    'The launch queue holds about 1,000 kernels, and once it is full each launch waits. Time a smaller piece, or fuse kernels.',
};

const POSSIBLE_CAUSES =
  'That can be a hidden sync, many small launches, a full launch queue, blocking mode or work on the CPU. ' +
  'A torch.profiler trace (measure --save-trace) shows which.';

function kernelFacts({ kernels }: Run): string {
  if (kernels?.count === 0) return ' The profiler saw no kernel: are the model and its input on the GPU?';
  return kernels
    ? ` A call runs ${counted(kernels.count, 'kernel')} for ${formatDuration(kernels.sumMs)} in all.`
    : '';
}

/** What the three clocks say together: one finding at most. */
export function clockFindings(run: Run, lesson: Lesson): Finding[] {
  const event = formatDuration(run.eventMs.median);
  switch (lesson.kind) {
    case 'asynchronous':
      return [];
    case 'missed-work': {
      const message =
        `The events span ${event}, but the device was idle only after ${formatDuration(run.wallMs.median)}: ` +
        'they did not cover all the work, which may run on another stream. Trust the wall time, and ' +
        'make the timed stream wait for the other one (wait_stream) before the end event.';
      return [{ code: lesson.kind, message }];
    }
    case 'too-short': {
      const inBatch = run.batch ? ` In a batch, a call took ${formatDuration(run.batch.eventMs)}.` : '';
      const message =
        `The events span only ${event}, which is mostly launch overhead. ` +
        `Time a batch of calls under one event pair, or a larger input.${inBatch}${kernelFacts(run)}`;
      return [{ code: lesson.kind, message }];
    }
    case 'no-early-return': {
      const message =
        `The call held the CPU for ${formatDuration(run.submitMs.median)}, with ${event} between the events, ` +
        `so a timer without a sync ${lesson.timersAgree ? 'happens to agree' : 'misses little'} here; ` +
        `it will not for other code.${kernelFacts(run)} ${lesson.cause ? CAUSES[lesson.cause] : POSSIBLE_CAUSES}`;
      return [{ code: lesson.kind, message }];
    }
  }
}
