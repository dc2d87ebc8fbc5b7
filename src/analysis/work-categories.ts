// Sorts operators and kernels into the categories that a person thinks in, such as "matmul" or "attention".
import { sum } from 'd3-array';
import { type OperatorTotal, US_PER_MS, type WorkOrigin } from '../recording/timeline';

/** The first pattern that matches names the category. Each holds the forward and the backward operators. */
const CATEGORIES = {
  communication: /^NCCL$|nccl|c10d::|record_param_comms/,
  attention: /attention|flash_attn/,
  convolution: /conv(?!ert)/,
  // "Cijk" starts the name of a matrix product on AMD's cards.
  matmul: /(^|::|_)(add|(b?add)?b)?mm(_activation|_v2|_)?$|matmul|linear$|::((add)?mv_?|v?dot)$|^cijk /,
  softmax: /softmax/,
  'batch norm': /batch.norm/,
  'layer norm': /(layer|rms).norm/,
  pooling: /pool/,
  ReLU: /relu|clamp_min|threshold/i,
  'copies and casts': /^(aten::(copy_|_to_copy|clone|contiguous)|copy)$/,
  'optimizer update': /_foreach_|_fused_(adam|sgd)|foreach update/,
};
const COPY_CATEGORIES = { upload: 'uploads', readback: 'read-backs', copy: 'copies and casts' };

/** The categories that we name. Any other work is a category of its own, under its operator's name. */
export type KnownCategory = keyof typeof CATEGORIES | 'uploads' | 'read-backs' | 'fused kernels';

/** The categories of copies between the CPU and the GPU. */
export const HOST_COPY_CATEGORIES = [COPY_CATEGORIES.upload, COPY_CATEGORIES.readback];

/** Operators that can wrap any kernel, and so tell less than the kernel's own name. */
const WRAPPER_OPERATOR = /^(autograd::|Compiled|Torch-Compiled|triton_)|(Backward\d*|Function)$/;

/** The names of kernels that multiply fp32 tensors on the tensor cores. */
export const TF32_KERNEL = /tf32|tensorop|s1688|nvjet/;

/** Goes by the operator where there is one, and else by the kernel. Other work is a category of its own. */
export function categorizeWork({ kind, name, operator }: WorkOrigin): string {
  if (kind !== 'kernel' && kind !== 'fill') return COPY_CATEGORIES[kind];
  const hasOwnOperator = operator !== undefined && !WRAPPER_OPERATOR.test(operator);
  if (!hasOwnOperator && /^(for )?fused\b/.test(name)) return 'fused kernels';
  const label = hasOwnOperator ? operator : name;
  const [category] = Object.entries(CATEGORIES).find(([, pattern]) => pattern.test(label)) ?? [];
  // For example, "aten::gelu_backward" becomes "gelu".
  return category ?? (label.replace(/^.*::_*|(_backward.*|_+)$/g, '') || name);
}

/** The time of these rows under the profiler. */
export const sumWorkMs = (rows: OperatorTotal[]): number => sum(rows, (row) => row.sumUs) / US_PER_MS;
