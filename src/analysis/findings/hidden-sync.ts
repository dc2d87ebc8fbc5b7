// The rule for `hidden-sync`. The CPU waits for the GPU inside the call, as it does in .item() or .cpu().
import { sum } from 'd3-array';
import type { SyncSite } from '../../recording/schema/lines';
import { countEvents, type OperatorTotal, US_PER_MS } from '../../recording/timeline';
import { findIdleCause } from '../bottleneck';
import type { CallFacts } from '../call-facts';
import { LEAST_SPEEDUP } from '../trials';
import { sumWorkMs } from '../work-categories';
import type { Finding } from './types';

/** Waste explains why a call is slow only if removing it would make the call 1.1 times as fast. */
export const MAJOR_WASTE_SHARE = 1 - 1 / 1.1;

export const isCheapSync = (finding: Finding): boolean =>
  finding.code === 'hidden-sync' && finding.share < MAJOR_WASTE_SHARE;

/** Whether a wait is GradScaler's check for overflow. A trace has no lines, but shows the scaler's operators. */
export function isGradScalerSync({ syncs, operators }: CallFacts, site = syncs[0]): boolean {
  if (site) return Boolean(site.inside?.startsWith('GradScaler'));
  return operators.some((row) => row.operator?.includes('_amp_foreach'));
}

/** The user can remove a wait on a line of their own, or GradScaler's, but not one inside another library. */
export const isInLibrary = ({ inside, call }: Partial<SyncSite> = {}): boolean =>
  inside !== undefined && inside !== call && !inside.startsWith('GradScaler');

/** These operators wait for the GPU to learn the size of their result. A boolean mask runs `nonzero`. */
export const isSizedByData = (row: OperatorTotal): boolean =>
  /::_?(nonzero|masked_select|unique|bincount|nms)/.test(row.operator ?? '');

export function isWaitingForSizes({ operators }: CallFacts): boolean {
  const readbacks = operators.filter((row) => row.kind === 'readback');
  return countEvents(readbacks.filter(isSizedByData)) > countEvents(readbacks) / 2;
}

export const listUploads = ({ operators }: CallFacts): OperatorTotal[] =>
  operators.filter((row) => row.kind === 'upload');

/** Whether most of the uploads are of the model's own weights. */
export const isUploadingWeights = (facts: CallFacts): boolean =>
  sum(facts.layers, (layer) => layer.weightsUs) / US_PER_MS > sumWorkMs(listUploads(facts)) / 2;

export function detectHiddenSync(facts: CallFacts): Finding<'hidden-sync'> | undefined {
  const { breakdown, operators, kernelCount, execution, isTrace } = facts;
  // Anomaly detection waits for every gradient itself, so `debug-mode` takes the blame.
  if (!breakdown?.hiddenSync || execution.anomalyMode) return undefined;
  const { totalMs, idleMs, busyMs, hiddenSync } = breakdown;
  const { kind, site, waitMs } = hiddenSync;
  const isScaler = kind === 'readback' && isGradScalerSync(facts, site);
  const isPlainWait = !isScaler && (kind === undefined || kind === 'readback' || kind === 'sync');
  // A loop of such waits is a cause of `gpu-idle`, with a cure of its own.
  if (isPlainWait && findIdleCause(facts) === 'waits') return undefined;

  const pageableCopies = operators.filter((row) => row.symbol?.includes('Pageable'));
  const isOnlyCopies = kernelCount === 0 && operators.length > 0;
  const copyingMs = isOnlyCopies ? busyMs : sumWorkMs(pageableCopies);
  const isOfWeights = (kind === 'pageable-copy' || kind === 'upload') && isUploadingWeights(facts);
  // Without the wait, the GPU can fill its idle time, and a slow copy can overlap with other work. With the
  // weights kept on the GPU, the CPU's work of moving them goes too, so more than the wait can be saved.
  const savedMs = Math.min(isOfWeights ? totalMs : waitMs, idleMs + copyingMs);
  const isOutOfReach = isPlainWait && isInLibrary(site);
  return {
    code: 'hidden-sync',
    ...hiddenSync,
    cause: kind,
    totalMs,
    savedMs,
    share: Math.min(1, savedMs / totalMs || 0),
    copyingMs,
    computingMs: Math.max(0, busyMs - copyingMs),
    isScaler,
    isForSize: kind === 'readback' && isWaitingForSizes(facts),
    isOfWeights,
    isOutOfReach,
    isWaste: !isOutOfReach && totalMs >= LEAST_SPEEDUP * (totalMs - savedMs),
    isTrace,
  };
}
