import { type Finding, isOfKind } from '../../src/analysis/findings';

/** With their causes, and without those that come and go with the machine or only restate another. */
export function mainFindings({ findings }: { findings: Finding[] }): string[] {
  return findings
    .filter((it) => !isOfKind('caution')(it) && it.code !== 'no-early-return')
    .map(({ code, cause }) => (cause ? `${code} ${cause}` : code));
}

const each = (names: string, findings: string[]) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, findings]));

const FP32 = 'slow-op fp32';

/** For each recording in fixtures/calls, and for the workload of that name when it is run anew. */
export const EXPECTED_FINDINGS: Record<string, string[]> = {
  ...each('compiled medium-matmul matmul-zeros pinned-upload with-hook fp4 full-queue', []),
  ...each('linear inference training joined-stream half-joined-stream', [FP32]),
  ...each('resnet50-b256 resnet50-graph', ['slow-op layout']),
  'resnet50-b1': ['gpu-idle launches'],
  decoding: ['gpu-idle launches'],
  crowd: ['gpu-idle launches'],
  'prepare-then-run': ['gpu-idle host-work', FP32],
  'sync-midway': ['hidden-sync readback', FP32],
  'amp-training': ['hidden-sync readback'],
  'pageable-readback': ['hidden-sync pageable-copy'],
  'upload-then-run': ['hidden-sync pageable-copy'],
  'explicit-sync': ['hidden-sync sync', FP32],
  'empties-cache': ['hidden-sync allocator', FP32],
  'tutorial-step': ['hidden-sync pageable-copy', 'slow-op layout'],
  'left-on-cpu': ['no-gpu-work'],
  'side-stream': ['missed-work', FP32],
  'gc-pauses': ['slow-tail'],
  'forgot-no-grad': ['autograd-on', 'slow-op layout'],
  'inplace-overflow': ['not-finite'],
  'masked-scores': ['not-finite'],
  tiny: ['too-short'],
  'fits-in-l2': ['too-short'],
  'fits-in-l2-cold': ['too-short'],
};
