// Defines the cures that give the GPU less to do.
import type { OperatorTotal } from '../../recording/timeline';
import { findBottleneck } from '../bottleneck';
import type { CallFacts } from '../call-facts';
import {
  computeMeanKernelMs,
  hasSymbol,
  hasType,
  isHalfPrecision,
  type Rows,
  scaleToTimedCallMs,
  selectProducts,
} from '../findings/operator-rows';
import type { Finding } from '../findings/types';
import { AMPERE, VOLTA } from '../gpu-generation';
import { isElementwiseOrReduction } from '../operator-costs';
import { categorizeWork, sumWorkMs } from '../work-categories';
import {
  type Applies,
  type CureDefinition,
  type CureEstimate,
  estimateRest,
  estimateRestAsLimit,
  forFinding,
  type TimeAfterCure,
} from './definition';
import { canCompile, hasTorchVersion, isTorchCall } from './prerequisites';
import type { CureDetails, WorkCureCode } from './types';

/** With no finding, a cure is offered once it would act on this share of a GPU-bound call. */
const LEAST_AFFECTED_SHARE = 0.35;
/** A language model's head is worth shortening once it takes this share of the call. */
const LEAST_HEAD_SHARE = 0.25;

function estimateAffectedRows(rows: Rows, facts: CallFacts): CureEstimate | undefined {
  const affectedMs = scaleToTimedCallMs(rows, facts);
  const isWorthIt = findBottleneck(facts) === 'gpu' && affectedMs >= LEAST_AFFECTED_SHARE * facts.callMs;
  return isWorthIt ? { affectedMs } : undefined;
}

/** Makes an `estimateTimeAfter` in which the cured work still takes the time that this card's peaks demand. */
function estimateAtPeak(form: keyof Finding<'slow-op'>['leastMs']) {
  return (finding: Finding, facts: CallFacts): TimeAfterCure => {
    const leastMs = finding.code === 'slow-op' ? finding.leastMs[form] : undefined;
    if (leastMs === undefined) return {};
    return { restMs: estimateRest(finding, facts).restMs + leastMs, isLimit: true };
  };
}

/** Each filter of a depthwise convolution sees one channel, so there is no product for the tensor cores. */
const isDepthwise = (row: OperatorTotal) =>
  row.operator === 'aten::convolution' && row.shapes?.[1]?.[1] === 1;

/** The products that half precision would speed up. */
function listFloatProducts({ operators, generation = VOLTA }: CallFacts): Rows {
  if (generation < VOLTA) return [];
  const isFloat = (row: OperatorTotal) => hasType(row, /^float$/) || hasSymbol(row, /tf32|sgemm/);
  return selectProducts(operators).filter(
    (row) => isFloat(row) && !isHalfPrecision(row) && !isDepthwise(row),
  );
}

/** PyTorch's own passes over memory, which a compiler could fuse. */
function listFusableKernels({ operators, isCompiled }: CallFacts): Rows {
  if (isCompiled) return [];
  const isMemoryPass = (row: OperatorTotal) =>
    isElementwiseOrReduction(row) ||
    /norm|softmax|pooling/.test(categorizeWork(row)) ||
    hasSymbol(row, /at::native.*(elementwise|reduce)_kernel/);
  const passes = operators.filter((row) => row.kind === 'kernel' && isMemoryPass(row));
  // A single kernel that is most of this work has nothing to be fused with.
  const halfOfPassesMs = sumWorkMs(passes) / 2;
  return passes.filter((row) => computeMeanKernelMs(row) < halfOfPassesMs);
}

/** bf16 needs no loss scaling, but only cards from Ampere on have tensor cores for it. */
const chooseHalfType = ({ generation = 0 }: CallFacts): CureDetails =>
  generation >= AMPERE ? { variant: 'bf16' } : {};

/** Converting a model that mixes 2D and 3D convolutions raises an error, and a Conv1d has no such layout. */
function chooseLayout({ operators }: CallFacts): Applies {
  const convolutions = operators.filter((row) => /^aten::(cudnn_)?convolution/.test(row.operator ?? ''));
  const inputRanks = new Set(convolutions.flatMap((row) => row.shapes?.[0]?.length ?? []));
  if (inputRanks.size > 1) return false;
  return inputRanks.has(5) ? { variant: '3d' } : inputRanks.has(4);
}

/** A multiple of 64 is even faster than one of 8, and adds little to a long side. */
function choosePaddedSize(side: number): number {
  const multiple = side > 2048 ? 64 : 8;
  return Math.ceil(side / multiple) * multiple;
}

function buildPaddingSample({ sizes: [size] = [] }: CureDetails): string[] {
  const multiple = size && size[1] % 64 === 0 ? 64 : 8;
  return [
    `+k, n = w.shape${size ? `  # ${size.join(' → ')}` : ''}`,
    '+# {padOnce}',
    `+wide = F.pad(w, (0, -n % ${multiple}, 0, -k % ${multiple}))`,
    ' for x in batches:',
    '-    y = x @ w',
    `+    y = F.pad(x, (0, -k % ${multiple})) @ wide`,
    '+    y = y[..., :n]',
  ];
}

/** Applies where a language model's head scores every position of its input, and no loss uses those scores. */
function estimateUnusedLogits(facts: CallFacts): CureEstimate | undefined {
  const { operators, execution, callMs } = facts;
  const headRows = operators.filter((row) => row.layer?.endsWith('lm_head'));
  const scoredCount = headRows.find((row) => row.operator === 'aten::mm')?.shapes?.[0]?.[0];
  const scoresEveryPosition = operators.some(({ shapes }) => {
    const [batch = 0, positions = 0, width] = shapes?.[0] ?? [];
    return width !== undefined && positions > 1 && batch * positions === scoredCount;
  });
  const hasLoss = operators.some((row) => row.phase === 'backward' || /log_softmax/.test(row.operator ?? ''));
  if (!execution.takesLogitsToKeep || !scoresEveryPosition || hasLoss) return undefined;
  const affectedMs = scaleToTimedCallMs(headRows, facts);
  // The time left is no limit: without that product the card draws less power, so the rest may run faster too.
  return affectedMs >= LEAST_HEAD_SHARE * callMs ? { affectedMs, restMs: callMs - affectedMs } : undefined;
}

const NO_GRAD = ['+with torch.no_grad():  # {inferenceOnly}', '     y = model(x)'];

export const WORK_CURES: Record<WorkCureCode, CureDefinition & { speedsKernels: boolean }> = {
  'eval-no-grad': {
    appliesTo: forFinding('autograd-on', (finding) => finding.isTraining),
    speedsKernels: false,
    sample: ['+model.eval()', ...NO_GRAD],
  },
  'no-grad': {
    appliesTo: forFinding('autograd-on'),
    speedsKernels: false,
    tune: ['no-grad'],
    sample: NO_GRAD,
  },
  'last-logits': {
    estimateWithoutFinding: estimateUnusedLogits,
    speedsKernels: true,
    sample: [
      '-out = model(x)',
      '+# {nextTokenOnly}',
      '+out = model(x, logits_to_keep=1)',
      ' y = out.logits[:, -1]',
    ],
  },
  'raise-recompile-limit': {
    appliesTo: forFinding(
      'slow-op',
      (finding, { execution }) => finding.cause === 'elementwise' && execution.hitRecompileLimit,
    ),
    speedsKernels: true,
    // The newer name, recompile_limit, is an alias of this one.
    sample: ['+torch._dynamo.config.cache_size_limit = 64', ' y = fast(x)'],
  },
  compile: {
    appliesTo: forFinding(
      'slow-op',
      (finding, facts) => finding.cause === 'elementwise' && !finding.isCompiled && canCompile(facts),
    ),
    estimateWithoutFinding: (facts) =>
      canCompile(facts) ? estimateAffectedRows(listFusableKernels(facts), facts) : undefined,
    estimateTimeAfter: estimateAtPeak('fused'),
    speedsKernels: true,
    tune: ['compile'],
    sample: ['-y = model(x)', '+fast = torch.compile(model)', '+y = fast(x)'],
  },
  tf32: {
    // The switch for matrix products does nothing for a convolution.
    appliesTo: forFinding(
      'slow-op',
      (finding, facts) =>
        finding.cause === 'fp32' &&
        finding.isMostlyMatmul &&
        (facts.generation ?? 0) >= AMPERE &&
        isTorchCall(facts),
    ),
    estimateTimeAfter: estimateAtPeak('tf32'),
    speedsKernels: true,
    tune: ['tf32'],
    sample: ['+# {rounds}', '+torch.set_float32_matmul_precision("high")', ' y = model(x)'],
  },
  autocast: {
    appliesTo: forFinding(
      'slow-op',
      (finding, facts) => finding.cause === 'fp32' && isTorchCall(facts) && chooseHalfType(facts),
    ),
    estimateWithoutFinding(facts) {
      const estimate = estimateAffectedRows(listFloatProducts(facts), facts);
      return estimate && isTorchCall(facts) ? { ...estimate, details: chooseHalfType(facts) } : undefined;
    },
    // The other operators move half as many bytes too, so the call may beat what the products alone predict.
    estimateTimeAfter: (finding, facts) => ({ ...estimateAtPeak('half')(finding, facts), isLimit: false }),
    speedsKernels: true,
    tune: ['fp16', 'bf16'],
    triedAs: ({ variant }) => (variant === 'bf16' ? 'bf16' : 'fp16'),
    sample: ({ variant }) =>
      variant === 'bf16'
        ? ['+with torch.autocast("cuda", torch.bfloat16):', '     y = model(x)']
        : ['+with torch.autocast("cuda", torch.float16):', '     y = model(x)', '+# {needsScaler}'],
  },
  fp32: {
    appliesTo: forFinding('slow-op', (finding, facts) => finding.cause === 'fp64' && isTorchCall(facts)),
    estimateTimeAfter: estimateAtPeak('fp32'),
    speedsKernels: true,
    sample: ['+model.float()  # {fewerDigits}', '+if x.is_floating_point(): x = x.float()', ' y = model(x)'],
  },
  fp16: {
    appliesTo: forFinding('slow-op', (finding) => finding.cause === 'bf16'),
    estimateTimeAfter: estimateAtPeak('half'),
    speedsKernels: true,
    // model.half() would also round the buffers that a model keeps in fp32, such as rotary frequencies.
    sample: [
      '-dtype = torch.bfloat16',
      '+# {smallerRange}',
      '+dtype = torch.float16',
      ' model = build(dtype)',
    ],
  },
  pad: {
    appliesTo: forFinding(
      'slow-op',
      (finding) =>
        finding.cause === 'unaligned' && {
          sizes: finding.oddSizes.map((size) => [size, choosePaddedSize(size)]),
        },
    ),
    estimateTimeAfter: estimateAtPeak('half'),
    speedsKernels: true,
    sample: buildPaddingSample,
  },
  'repeat-heads': {
    appliesTo: forFinding('slow-op', (finding) => finding.fallback?.isGrouped && finding.suitsFusedAttention),
    speedsKernels: true,
    sample: [
      '+n = q.size(1) // k.size(1)',
      '+k = k.repeat_interleave(n, 1)',
      '+v = v.repeat_interleave(n, 1)',
      ' y = F.scaled_dot_product_attention(',
      '-    q, k, v, enable_gqa=True)',
      '+    q, k, v)',
    ],
  },
  'fused-attention': {
    appliesTo: forFinding(
      'slow-op',
      (finding, facts) =>
        finding.suitsFusedAttention &&
        !finding.fallback &&
        isTorchCall(facts) &&
        hasTorchVersion(facts, 2, 1),
    ),
    speedsKernels: true,
    sample: [
      '-scores = q @ k.mT * scale + mask',
      '-y = scores.softmax(-1) @ v',
      '+y = F.scaled_dot_product_attention(',
      '+    q, k, v, attn_mask=mask, scale=scale)',
    ],
  },
  'channels-last': {
    appliesTo: forFinding('slow-op', (finding, facts) => finding.cause === 'layout' && chooseLayout(facts)),
    // The operators between the convolutions get other kernels too, so the time left is only an estimate.
    estimateTimeAfter: estimateRest,
    speedsKernels: true,
    tune: ['channels-last'],
    triedAs: ({ variant }) => (variant === '3d' ? undefined : 'channels-last'),
    // A convolution follows its weight's layout, so the input may be of any shape or type.
    sample: ({ variant }) => [
      `+layout = torch.channels_last${variant === '3d' ? '_3d' : ''}`,
      '+model.to(memory_format=layout)',
      '+# {viewToReshape}',
      ' y = model(x)',
    ],
  },
  'no-checkpointing': {
    appliesTo: forFinding('slow-op', (finding) => finding.cause === 'recomputation'),
    // The second forward pass costs launches too, so its GPU time is a limit only in a GPU-bound call.
    estimateTimeAfter: (finding, facts) =>
      findBottleneck(facts) === 'gpu' ? estimateRestAsLimit(finding, facts) : {},
    speedsKernels: true,
    sample: ['-y = checkpoint(model, x, use_reentrant=False)', '+y = model(x)  # {ifItFits}'],
  },
  'patches-as-product': {
    appliesTo: forFinding('far-from-limit', (finding) => finding.isOnePatch),
    estimateTimeAfter: (finding, facts) => (facts.peaks ? estimateRestAsLimit(finding, facts) : {}),
    speedsKernels: true,
    sample: [
      '-y = conv(x).flatten(1)',
      '+w = conv.weight.flatten(1)',
      '+y = F.linear(x.flatten(1), w, conv.bias)',
    ],
  },
  'larger-products': {
    appliesTo: forFinding('far-from-limit', (finding) => finding.isTinyProducts),
    speedsKernels: true,
    sample: ['-y = (m[:, None] @ x[..., None])[..., 0]', '+y = x @ m.transpose(1, 2)'],
  },
  'kv-cache': {
    appliesTo: forFinding('slow-op', (finding) => finding.cause === 'no-cache'),
    speedsKernels: true,
    sample: ['-y = model.generate(x, use_cache=False)', '+y = model.generate(x, use_cache=True)'],
  },
};
