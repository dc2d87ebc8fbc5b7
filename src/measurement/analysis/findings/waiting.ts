import { plainText } from '../../../common/plain-text';
import type { SyncSite } from '../../formats/measurement-v1';
import type { Run } from '../../run';
import type { WaitKind } from '../../timeline';
import { formatDuration, formatNumber } from '../../units';
import type { Breakdown } from '../breakdown';
import { counted, type Finding, finding, wholePercent } from './finding';

const WAITS: Record<WaitKind, [what: string, cure: string]> = {
  readback: [
    'a read-back, such as .item() or .cpu()',
    'Keep the value on the GPU (torch.where in place of if), or read it once after many calls.',
  ],
  upload: [
    'a blocking upload, such as .cuda() or torch.tensor()',
    'Make the tensor before the call, or upload it from pinned memory with non_blocking=True.',
  ],
  'pageable-copy': [
    'a copy to or from pageable memory',
    'Pin the host tensor (pin_memory=True) and copy with non_blocking=True.',
  ],
  allocator: [
    'the allocator, which frees memory',
    'Remove empty_cache() from the call, or leave the GPU more free memory.',
  ],
  sync: ['an explicit sync', 'Remove synchronize() from the call: the stream keeps the order by itself.'],
};

const UNNAMED_WAIT = 'Measure again with this version, which names the line.';
const UNDER_A_PROFILER = ' That is under a profiler, which slows the CPU.';

function placeOf({ file, line, inside, call }: SyncSite): string {
  const within = inside !== undefined && inside !== call ? [`in ${inside}`] : [];
  return plainText([...(call ? [`${call}()`] : []), ...within, `at ${file}:${line}`].join(' '));
}

function syncCure({ kind, site }: NonNullable<Breakdown['hiddenSync']>): string {
  if (site?.inside?.startsWith('GradScaler')) {
    return 'GradScaler reads its overflow flag: use a fused optimizer (fused=True), or bf16 with no scaler.';
  }
  return kind ? WAITS[kind][1] : `Move .item(), .cpu() and blocking copies out of the call. ${UNNAMED_WAIT}`;
}

function hiddenSync({ hiddenSync: sync, totalMs }: Breakdown, run?: Run): Finding[] {
  if (!sync) return [];
  // A file with no timeline counts no copies, but a wait with no kernel to wait for is one.
  const what = sync.kind ? WAITS[sync.kind][0] : run?.kernels?.count === 0 && 'a copy';
  const kind = sync.kind ?? (what ? 'pageable-copy' : undefined);
  const fact =
    `The CPU waits for the GPU inside the call for ${formatDuration(sync.waitMs)} of ${formatDuration(totalMs)}` +
    `${what ? `, in ${what}` : ''}${sync.site ? `: ${placeOf(sync.site)}` : ''}.${run ? '' : UNDER_A_PROFILER}`;
  return [finding('hidden-sync', fact, syncCure({ ...sync, kind }), sync.kind)];
}

function launchCure({ graphMs, totalMs }: Breakdown, run?: Run): string {
  const gain =
    graphMs &&
    ` could bring the call to about ${formatDuration(Number(graphMs.toPrecision(2)))}, ` +
      `${formatNumber(totalMs / graphMs, undefined, 2)} times as fast`;
  const cure = `A CUDA graph (torch.compile with mode="reduce-overhead")${gain || ' launches them all at once'}; a larger batch helps too.`;
  const [sync] = run?.syncs ?? [];
  return sync ? `${cure} A graph cannot hold a sync, so first remove ${placeOf(sync)}.` : cure;
}

function gpuIdle(breakdown: Breakdown, run?: Run): Finding[] {
  const { starved, idleShare, cpu } = breakdown;
  if (!starved) return [];
  const say = (why: string, cure: string) => [
    finding(
      'gpu-idle',
      `The GPU is idle for ${wholePercent(idleShare)} of the time${why}.${run ? '' : UNDER_A_PROFILER}`,
      cure,
      starved.cause,
    ),
  ];
  if (starved.cause === 'launches') {
    const kernels = run?.kernels ? counted(run.kernels.count, 'small kernel') : 'small kernels';
    return say(`: it runs ${kernels} faster than the CPU can launch them`, launchCure(breakdown, run));
  }
  if (starved.cause === 'host-work') {
    return say(
      `, while the CPU spends ${formatDuration(cpu?.otherMs ?? 0)} on other work than launching`,
      "Do that work ahead of the call, as a DataLoader's workers do, or move it to the GPU.",
    );
  }
  return say(', waiting for the CPU', "Record the CPU's calls too, with torch.profiler, to see why.");
}

/** Which of the CPU and the GPU waits for the other. Without a run, the breakdown is a trace's. */
export function waitingFindings(breakdown: Breakdown, run?: Run): Finding[] {
  return [...hiddenSync(breakdown, run), ...gpuIdle(breakdown, run)];
}
