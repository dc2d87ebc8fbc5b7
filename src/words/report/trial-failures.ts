// Says why a trial of `--tune` has no times.
import type { UntimedTrial } from '../../analysis/trials';
import type { TrialFailure } from '../../recording/schema/trials';

function describeFailure({ code, errorType, status, seconds }: TrialFailure): string {
  switch (code) {
    case 'raised':
      return `it raised ${errorType ?? 'an error'}`;
    case 'could-not-start':
      return 'it could not start';
    case 'changes-result-type':
      return 'it changes the type or the shape of the result';
    case 'overwrites-result':
      return 'each call would overwrite the result of the last';
    case 'out-of-memory':
      return 'the GPU ran out of memory';
    case 'crashed':
      return status === undefined ? 'its process crashed' : `its process crashed with status ${status}`;
    case 'timed-out': {
      const howLong = seconds === undefined ? 'too long' : `longer than ${Number(seconds.toPrecision(6))} s`;
      return `it took ${howLong}; raise --trial-time to let it finish`;
    }
    case 'drops-cpu-work':
      return "it left out the CPU's own work, which new input would need";
  }
}

/** An older file's own sentence is preferred to the code, because it may hold the error's whole message. */
export function describeUntimedReason(trial: UntimedTrial): string {
  if (trial.outcome === 'skipped') return trial.reason;
  return trial.storedReason ?? (trial.failure ? describeFailure(trial.failure) : 'no times were recorded');
}
