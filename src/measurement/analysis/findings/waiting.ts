import { plainText } from '../../../common/plain-text';
import type { SyncSite } from '../../formats/measurement-v1';
import type { WaitKind } from '../../timeline';
import { formatDuration, roundToDigits } from '../../../common/units';
import { type Cure, type CureCode, cureThatSaves } from '../cures';
import { CULPRIT_SHARE, type Evidence } from '../evidence';
import { msOf } from '../operators';
import { idleCauseOf, isSmallAndCompiled, loopOfWaits } from '../pace';
import { counted, type Finding, finding, wholePercent } from './finding';

const WAITS: Record<WaitKind, [what: string, cure: CureCode]> = {
  readback: ['a read-back, such as .item() or .cpu()', 'remove-sync'],
  upload: ['a blocking upload, such as .cuda() or torch.tensor()', 'upload-once'],
  'pageable-copy': ['a copy to or from pageable memory', 'pin-memory'],
  allocator: ['the allocator, which frees memory', 'keep-cache'],
  sync: ['an explicit sync', 'remove-sync'],
};

const UNDER_A_PROFILER = ' That is under a profiler, which slows the CPU.';

/** Such as "item() in GradScaler.step at train.py:30". */
function placeOf({ file, line, inside, call }: SyncSite): string {
  const within = inside !== undefined && inside !== call ? ` in ${inside}` : '';
  return plainText(`${call ? `${call}()` : 'a wait'}${within} at ${file}:${line}`);
}

const isOfScaler = ({ syncs, operators }: Evidence, site = syncs[0]) =>
  site
    ? site.inside?.startsWith('GradScaler')
    : operators.some((it) => it.operator?.includes('_amp_foreach'));

/** The user can remove a wait on a line of their own, but not one inside a library. */
const isInLibrary = ({ inside, call }: Partial<SyncSite> = {}) =>
  inside !== undefined && inside !== call && !inside.startsWith('GradScaler');

function hiddenSync(evidence: Evidence): Finding[] {
  const { breakdown, operators, kernels, isTrace } = evidence;
  const { hiddenSync: sync, totalMs, idleMs, busyMs } = breakdown;
  if (!sync) return [];
  // A file with no timeline counts no copies, but a wait with no kernel to wait for is one.
  const kind = sync.kind ?? (kernels === 0 ? 'pageable-copy' : undefined);
  const byScaler = kind === 'readback' && isOfScaler(evidence, sync.site);
  const code = byScaler ? 'fused-optimizer' : kind ? WAITS[kind][1] : 'remove-sync';
  // The idle GPU's finding tells of a loop of waits, which has a cure of its own.
  if (code === 'remove-sync' && idleCauseOf(evidence) === 'waits') return [];
  // Without the wait the GPU can only fill its idle time, unless the wait is for a copy that is slow itself.
  const copyingMs = msOf(operators.filter((it) => it.symbol?.includes('Pageable')));
  const savedMs = Math.min(sync.waitMs, idleMs + (kernels === 0 ? busyMs : copyingMs));
  const isOutOfReach = code === 'remove-sync' && isInLibrary(sync.site);
  const cure = isOutOfReach ? undefined : cureThatSaves(savedMs, totalMs, { code });
  const share = Math.min(1, savedMs / totalMs || 0);
  const where = sync.site ? `: ${placeOf(sync.site)}` : byScaler ? ": GradScaler's check for overflow" : '';
  const fact =
    `The CPU waits for the GPU inside the call for ${formatDuration(sync.waitMs)} of ${formatDuration(totalMs)}` +
    `${kind ? `, in ${WAITS[kind][0]}` : ''}${where}.${isTrace ? UNDER_A_PROFILER : ''}`;
  const harmless = ` ${isOutOfReach ? 'The wait belongs to the library, and removing it' : 'The GPU works all the while, so removing the wait'} saves ${wholePercent(Math.max(share, 0.01))} at most.`;
  return [{ ...finding('hidden-sync', cure ? fact : fact + harmless, cure, sync.kind), share }];
}

/** A cure that can at best fill all the time in which the GPU idles. */
const fillingIdleTime = ({ breakdown }: Evidence, cure: Cure) =>
  cureThatSaves(breakdown.idleMs, breakdown.totalMs, cure);

/** The way to launch less that this code can take. Nothing where it replays a graph already. */
export function launchCure(evidence: Evidence): Cure | undefined {
  const { breakdown, compiled, graphed, waits, syncs } = evidence;
  if (graphed) return undefined;
  if (isSmallAndCompiled(evidence)) return { code: 'compile-more' };
  const saving = (cure: Cure) => fillingIdleTime(evidence, cure);
  const [sync] = syncs;
  if (!sync && waits === 0) return saving({ code: compiled ? 'reduce-overhead' : 'cuda-graph' });
  const inLibrary = syncs.find(isInLibrary);
  if (inLibrary || !sync) {
    const example = inLibrary ? `, such as ${placeOf(inLibrary)}` : '';
    const note = `A bare CUDA graph cannot hold the syncs of this call${example}, but torch.compile works around them.`;
    const cure = saving({ code: 'reduce-overhead', note });
    // Compiling for the first time shortens the kernels too, so the idle time sets no limit.
    return cure && !compiled ? { code: cure.code, note, share: breakdown.idleShare } : cure;
  }
  const needs = isOfScaler(evidence) ? 'fused-optimizer' : 'remove-sync';
  return saving({
    code: 'cuda-graph',
    needs,
    note: `A graph cannot hold a sync, so first remove ${placeOf(sync)}.`,
  });
}

type Explanation = [why: string, cure?: Cure];

function launching(evidence: Evidence): Explanation {
  const { kernels, breakdown } = evidence;
  const cure = launchCure(evidence);
  if (cure?.code === 'compile-more')
    return [
      ': the CPU pays the fixed cost of a compiled call, such as its guards, for very little work',
      cure,
    ];
  if (evidence.graphed) return [', while the CPU prepares and starts the replays of its graph'];
  const estimate = breakdown.graphMs && formatDuration(roundToDigits(breakdown.graphMs, 2));
  const withoutThem = estimate ? `. Without the launches, the call would take about ${estimate}` : '';
  const what = kernels ? counted(kernels, 'kernel') : 'its kernels';
  return [`: it runs ${what} faster than the CPU can launch them${withoutThem}`, cure];
}

function waitingOften(evidence: Evidence): Explanation {
  const { breakdown, waits } = evidence;
  const saving = (code: CureCode) => fillingIdleTime(evidence, { code });
  if (breakdown.hiddenSync?.kind === 'allocator')
    return [', while the allocator frees memory and takes it again', saving('keep-cache')];
  const loop = loopOfWaits(evidence);
  const fact = `: the CPU stops to wait for it ${counted(loop?.count ?? waits, 'time')}`;
  if (loop?.inside === 'backward') {
    const note = 'This older file does not say whether it is on. If not, look for a hook that reads values.';
    return [
      `${fact} in the backward pass`,
      evidence.anomalyMode === undefined ? { code: 'anomaly-off', note } : saving('remove-sync'),
    ];
  }
  return [`${fact}${loop ? plainText(` at ${loop.file}:${loop.line}`) : ''}`, saving('batch-loop')];
}

function hostWork(evidence: Evidence): Explanation {
  const { breakdown, cpuCosts, compiler } = evidence;
  if (compiler) return [', while the CPU compiles'];
  const saving = (code: CureCode) => fillingIdleTime(evidence, { code });
  const { under, inside, file, share } = cpuCosts[0] ?? { share: 0 };
  if (share >= CULPRIT_SHARE && under === 'loader')
    return [', while a DataLoader with no workers prepares the batch', saving('loader-workers')];
  if (share >= CULPRIT_SHARE && under === 'loader-workers')
    return [", while the CPU waits for a DataLoader's workers", saving('faster-loader')];
  const spends = `, while the CPU spends ${formatDuration(breakdown.cpu?.otherMs ?? 0)} on other work than launching`;
  if (file !== undefined || inside === undefined || share < CULPRIT_SHARE)
    return [spends, saving('prepare-ahead')];
  // A trace names the operator, but does not show what that does with its time.
  return [`${spends}. The operator ${plainText(inside)} takes ${wholePercent(share)} of the CPU's time`];
}

const EXPLANATIONS = {
  launches: launching,
  waits: waitingOften,
  'host-work': hostWork,
  cpu: (): Explanation => [', waiting for the CPU'],
};

function gpuIdle(evidence: Evidence): Finding[] {
  const cause = idleCauseOf(evidence);
  if (!cause) return [];
  const [why, cure] = EXPLANATIONS[cause](evidence);
  const fact = `The GPU is idle for ${wholePercent(evidence.breakdown.idleShare)} of the time${why}.`;
  return [
    finding(
      'gpu-idle',
      evidence.isTrace ? fact + UNDER_A_PROFILER : fact,
      cure,
      cause === 'cpu' ? undefined : cause,
    ),
  ];
}

/** Which of the CPU and the GPU waits for the other, and why. */
export function waitingFindings(evidence: Evidence): Finding[] {
  if (!evidence.anomalyMode) return [...hiddenSync(evidence), ...gpuIdle(evidence)];
  // Anomaly detection causes waits and idle time itself, so those are not blamed on the model.
  const fact =
    'Anomaly detection is on: it saves a stack for every operation, and waits to check every gradient.';
  return [finding('debug-mode', fact, { code: 'anomaly-off' })];
}
