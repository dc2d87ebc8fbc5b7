import { sum } from 'd3-array';
import { type OperatorTotal, US_PER_MS, type WorkOrigin } from '../recording/timeline';

/** Operators and kernels that a person counts as one sort of work, forward and backward alike. */
const CATEGORIES = {
  communication: /^NCCL$|nccl|c10d::|record_param_comms/,
  attention: /attention|flash_attn/,
  convolution: /conv(?!ert)/,
  matmul: /(^|::|_)(add|(b?add)?b)?mm(_activation|_v2|_)?$|matmul|linear$|::((add)?mv_?|v?dot)$|^cijk /,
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
export function categorizeWork({ kind, name, operator }: WorkOrigin): string {
  if (kind !== 'kernel' && kind !== 'fill') return COPIES[kind];
  const isTelling = operator !== undefined && !WRAPPER.test(operator);
  if (!isTelling && /^(for )?fused\b/.test(name)) return 'fused kernels';
  const label = isTelling ? operator : name;
  const known = Object.entries(CATEGORIES).find(([, pattern]) => pattern.test(label));
  return known?.[0] ?? (label.replace(/^.*::_*|(_backward.*|_+)$/g, '') || name);
}

export const sumWorkMs = (rows: OperatorTotal[]) => sum(rows, (it) => it.sumUs) / US_PER_MS;

/** The names of kernels that multiply fp32 tensors on the tensor cores. */
export const TF32_KERNEL = /tf32|tensorop|s1688|nvjet/;
