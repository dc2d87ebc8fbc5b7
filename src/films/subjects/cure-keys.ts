import type { Cure, CureCode } from '../../measurement/analysis/cures';
import type { Words } from '../../words';

export type CureKey = keyof Words['cures'];

const KEYS: Record<CureCode, CureKey> = {
  'measure-again': 'inconsistent',
  'move-to-gpu': 'noGpuWork',
  'wait-stream': 'missedWork',
  'block-until-ready': 'blockUntilReady',
  'sync-library': 'syncLibrary',
  'find-race': 'badOutput',
  'check-inputs': 'badOutput',
  'unset-launch-blocking': 'launchBlocking',
  'free-gpu': 'sharedGpu',
  'no-profiler': 'profiled',
  'warm-up': 'warmUp',
  'dynamic-shapes': 'dynamicShapes',
  'runtime-argument': 'runtimeArgument',
  'fixed-shapes': 'fixedShapes',
  'freeze-gc': 'freezeGc',
  'find-stall': 'slowTail',
  'anomaly-off': 'anomalyOff',
  'remove-sync': 'hiddenSync',
  'upload-once': 'uploadOnce',
  'fused-optimizer': 'gradScaler',
  'pin-memory': 'pageableCopy',
  'keep-cache': 'keepCache',
  'batch-loop': 'batchLoop',
  'cuda-graph': 'launches',
  'reduce-overhead': 'reduceOverhead',
  'compile-more': 'compileMore',
  'loader-workers': 'loaderWorkers',
  'faster-loader': 'fasterLoader',
  'prepare-ahead': 'hostWork',
  'no-grad': 'forgotNoGrad',
  'eval-no-grad': 'forgotBoth',
  tf32: 'tf32',
  autocast: 'autocast',
  fp32: 'fp32',
  pad: 'pad',
  'fused-attention': 'fusedAttention',
  'fewer-casts': 'fewerCasts',
  'channels-last': 'channelsLast',
  'kv-cache': 'kvCache',
  compile: 'fullQueue',
  'move-less': 'copy',
  'batch-calls': 'tooShort',
};

/** Where `words.cures` has the lines for a cure. */
export const keyOfCure = ({ code, needs }: Cure): CureKey => (needs ? 'launchesAfterSync' : KEYS[code]);
