import { greatest, groups, sum } from 'd3-array';
import { eventsIn, type OperatorTotal, type Phase, PHASES, US_PER_MS, type WorkOrigin } from '../timeline';

/** Operators and kernels that a person counts as one sort of work, forward and backward alike. */
const SORTS = {
  communication: /^NCCL$|nccl|c10d::|record_param_comms/,
  attention: /attention|flash_attn/,
  convolution: /conv(?!ert)/,
  matmul: /(^|::|_)(add|b|badd|addb)?mm$|matmul|linear$|::(add)?mv$|^cijk /,
  softmax: /softmax/,
  'batch norm': /batch.norm/,
  'layer norm': /(layer|rms).norm/,
  pooling: /pool/,
  ReLU: /relu|clamp_min|threshold/i,
  'copies and casts': /^(aten::(copy_|_to_copy|clone|contiguous)|copy)$/,
  'optimizer update': /_foreach_|_fused_(adam|sgd)|foreach update/,
};
const COPIES = { upload: 'uploads', readback: 'read-backs', copy: 'copies and casts' } as const;

/** Operators that can wrap any kernel, and so tell less than the kernel's own name. */
const WRAPPER = /^(autograd::|Compiled|Torch-Compiled|triton_)|(Backward\d*|Function)$/;

/** What sort of work this is, in plain words: by its operator where it has one, and else by its kernel. */
export function sortOf({ kind, name, operator }: WorkOrigin): string {
  if (kind !== 'kernel' && kind !== 'fill') return COPIES[kind];
  const isTelling = operator !== undefined && !WRAPPER.test(operator);
  if (!isTelling && /^(for )?fused\b/.test(name)) return 'fused kernels';
  const label = isTelling ? operator : name;
  const known = Object.entries(SORTS).find(([, pattern]) => pattern.test(label));
  return known?.[0] ?? (label.replace(/^.*::_*|(_backward.*|_+)$/g, '') || name);
}

export interface OperatorShare {
  /** What `sortOf` calls it. */
  name: string;
  count: number;
  sumMs: number;
  /** Of all the GPU's work. */
  share: number;
  /** The costliest operator of this sort, and its inputs. */
  operator?: string;
  shapes?: number[][];
  types?: string[];
}

export interface PhaseShare {
  name: Phase;
  sumMs: number;
  share: number;
}

export const msOf = (rows: OperatorTotal[]) => sum(rows, (it) => it.sumUs) / US_PER_MS;

function operatorShares(rows: OperatorTotal[]): OperatorShare[] {
  const totalMs = msOf(rows);
  return groups(rows, sortOf)
    .map(([name, part]) => {
      const { operator, shapes, types } = greatest(part, (it) => it.sumUs) ?? {};
      const [count, sumMs] = [eventsIn(part), msOf(part)];
      return { name, count, sumMs, share: sumMs / totalMs || 0, operator, shapes, types };
    })
    .sort((a, b) => b.sumMs - a.sumMs);
}

/** What fills the GPU's time. */
export interface GpuShares {
  /** The costliest first. Empty where the file has no timeline. */
  operators: OperatorShare[];
  /** Only of a training step, in its order. */
  stepPhases?: PhaseShare[];
}

export function gpuSharesOf(rows: OperatorTotal[] = []): GpuShares {
  const phases = PHASES.map((name) => {
    const sumMs = msOf(rows.filter((it) => (it.phase ?? 'forward') === name));
    return { name, sumMs, share: sumMs / msOf(rows) || 0 };
  });
  const isTraining = rows.some((it) => it.phase === 'backward');
  return {
    operators: operatorShares(rows),
    stepPhases: isTraining ? phases.filter((it) => it.sumMs > 0) : undefined,
  };
}
