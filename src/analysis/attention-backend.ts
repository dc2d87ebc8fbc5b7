// Finds which backend of scaled_dot_product_attention a call ran, so that a film can show the code that chooses it.
import { greatest } from 'd3-array';
import type { Run } from '../recording/run';

/** The members of torch.nn.attention.SDPBackend, by the operator that each one runs. */
const BACKENDS: Partial<Record<string, string>> = {
  'aten::_scaled_dot_product_cudnn_attention': 'CUDNN_ATTENTION',
  'aten::_scaled_dot_product_flash_attention': 'FLASH_ATTENTION',
  'aten::_scaled_dot_product_efficient_attention': 'EFFICIENT_ATTENTION',
};

export function findAttentionBackend({ timeline }: Run): string | undefined {
  const rows = timeline?.operators.filter(({ operator = '' }) => Object.hasOwn(BACKENDS, operator)) ?? [];
  return BACKENDS[greatest(rows, (row) => row.sumUs)?.operator ?? ''];
}

export const buildBackendSample = (backend: string): string[] => [
  'from torch.nn.attention import (SDPBackend, sdpa_kernel)',
  `backend = SDPBackend.${backend}`,
  'with sdpa_kernel(backend):',
  '    y = F.scaled_dot_product_attention(q, k, v)',
];
