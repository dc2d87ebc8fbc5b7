import { type Finding, isCaution } from '../../src/measurement/analysis/findings/finding';

/** With their causes, and without those that come and go with the machine or only restate another. */
export function mainFindings({ findings }: { findings: Finding[] }): string[] {
  return findings
    .filter((it) => !isCaution(it) && it.code !== 'no-early-return')
    .map(({ code, cause }) => (cause ? `${code} ${cause}` : code));
}

const HEALTHY = `linear resnet50-b256 resnet50-graph inference training compiled medium-matmul matmul-zeros
  joined-stream half-joined-stream pinned-upload with-hook fp4 full-queue`.split(/\s+/);

/** For each recording in fixtures/calls, and for the workload of that name when it is run anew. */
export const EXPECTED_FINDINGS: Record<string, string[]> = {
  ...Object.fromEntries(HEALTHY.map((name) => [name, []])),
  'resnet50-b1': ['gpu-idle launches'],
  decoding: ['gpu-idle launches'],
  crowd: ['gpu-idle launches'],
  'prepare-then-run': ['gpu-idle host-work'],
  'sync-midway': ['hidden-sync readback'],
  'amp-training': ['hidden-sync readback'],
  'pageable-readback': ['hidden-sync pageable-copy'],
  'upload-then-run': ['hidden-sync pageable-copy'],
  'explicit-sync': ['hidden-sync sync'],
  'empties-cache': ['hidden-sync allocator'],
  'left-on-cpu': ['no-gpu-work'],
  'side-stream': ['missed-work'],
  'gc-pauses': ['slow-tail'],
  'forgot-no-grad': ['autograd-on'],
  'inplace-overflow': ['not-finite'],
  'masked-scores': ['not-finite'],
  tiny: ['too-short'],
  'fits-in-l2': ['too-short'],
  'fits-in-l2-cold': ['too-short'],
};
