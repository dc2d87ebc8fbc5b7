import { sum } from 'd3-array';
import type { SyncSite } from '../../recording/schema/measurement';
import { US_PER_MS } from '../../recording/timeline';
import type { Evidence } from '../evidence';
import { sumWorkMs } from '../work-categories';
import { findIdleCause } from '../bottleneck';
import { LEAST_SPEEDUP } from '../trials';
import type { Known } from './known';

export const isGradScalerSync = ({ syncs, operators }: Evidence, site = syncs[0]): boolean =>
  site
    ? Boolean(site.inside?.startsWith('GradScaler'))
    : operators.some((it) => it.operator?.includes('_amp_foreach'));

/** The user can remove a wait on a line of their own, but not one inside a library. */
export const isInLibrary = ({ inside, call }: Partial<SyncSite> = {}): boolean =>
  inside !== undefined && inside !== call && !inside.startsWith('GradScaler');

export const listUploads = ({ operators }: Evidence) => operators.filter((it) => it.kind === 'upload');

/** Whether most of the uploads are of the model's own weights. */
export const isUploadingWeights = (evidence: Evidence): boolean =>
  sum(evidence.layers, (it) => it.weightsUs) / US_PER_MS > sumWorkMs(listUploads(evidence)) / 2;

/** The CPU waits for the GPU inside the call. Anomaly detection does so itself, and is blamed instead. */
export function detectHiddenSync({ evidence }: Known) {
  const sync = evidence?.breakdown.hiddenSync;
  if (!sync || evidence.anomalyMode) return undefined;
  const { breakdown, operators, kernels, isTrace } = evidence;
  const { totalMs, idleMs, busyMs } = breakdown;
  // A file with no timeline counts no copies, but a wait with no kernel to wait for is one.
  const kind = sync.kind ?? (kernels === 0 ? 'pageable-copy' : undefined);
  const isScaler = kind === 'readback' && isGradScalerSync(evidence, sync.site);
  const isPlainWait = !isScaler && [undefined, 'readback', 'sync'].includes(kind);
  // A loop of such waits is a cause of `gpu-idle`, with a cure of its own.
  if (isPlainWait && findIdleCause(evidence) === 'waits') return undefined;
  // Without the wait the GPU can only fill its idle time, unless the wait is for a copy that is slow itself.
  const copyingMs =
    kernels === 0 ? busyMs : sumWorkMs(operators.filter((it) => it.symbol?.includes('Pageable')));
  const isOfWeights = (kind === 'pageable-copy' || kind === 'upload') && isUploadingWeights(evidence);
  // With the weights on the GPU, the CPU's work of moving them goes too.
  const savedMs = Math.min(isOfWeights ? totalMs : sync.waitMs, idleMs + copyingMs);
  const isOutOfReach = isPlainWait && isInLibrary(sync.site);
  return {
    ...sync,
    cause: sync.kind,
    kind,
    totalMs,
    savedMs,
    copyingMs,
    computingMs: Math.max(0, busyMs - copyingMs),
    share: Math.min(1, savedMs / totalMs || 0),
    isScaler,
    isOfWeights,
    isOutOfReach,
    /** Otherwise the wait only explains the clocks. */
    isWaste: !isOutOfReach && totalMs >= LEAST_SPEEDUP * (totalMs - savedMs),
    isTrace,
  };
}
