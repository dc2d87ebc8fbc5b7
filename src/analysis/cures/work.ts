// Cures that give the GPU less to do.
import type { OperatorTotal } from '../../recording/timeline';
import type { Evidence } from '../evidence';
import type { Finding } from '../findings';
import { listFloatProducts, listFusableKernels, scaleToTimedCallMs } from '../findings/slow-op';
import { canCompile, hasTorchVersion, isTorchCall } from './prerequisites';
import {
  aboutTheRest,
  atLeastTheRest,
  type CallFacts,
  type CureDetails,
  type CureDefinition,
  forFinding,
} from './definition';

/** With no finding, a cure is offered once it would touch this share of a call whose pace the GPU sets. */
const TOUCHED_SHARE = 0.35;

/** A smaller head is not the model's costliest layer. */
const HEAD_SHARE = 0.25;

function touchRows(rows: OperatorTotal[], { evidence, pace }: CallFacts) {
  const ms = scaleToTimedCallMs(rows, evidence);
  return pace === 'gpu' && ms >= TOUCHED_SHARE * evidence.breakdown.totalMs && { ms };
}

/** For `leaves`: the cured work still takes the time that this card's peaks demand. With no peaks, that is unknown. */
const atThePeak =
  (form: keyof Finding<'slow-op'>['leastMs']): CureDefinition['leaves'] =>
  (finding, facts) => {
    const leastMs = finding.code === 'slow-op' ? finding.leastMs[form] : undefined;
    return leastMs === undefined
      ? {}
      : { restMs: aboutTheRest(finding, facts).restMs + leastMs, isLimit: true };
  };

/** bf16 needs no loss scaling, but only cards from Ampere on have tensor cores for it. */
const chooseHalfType = ({ generation = 0 }: Evidence): CureDetails =>
  generation >= 8 ? { variant: 'bf16' } : {};

/** Converting a whole model raises on a weight of the other rank, and a Conv1d has no such layout. */
function chooseLayout({ operators }: Evidence): CureDetails | boolean {
  const convolutions = operators.filter((it) => /^aten::(cudnn_)?convolution/.test(it.operator ?? ''));
  const [rank, ...others] = new Set(convolutions.flatMap((it) => it.shapes?.[0]?.length ?? []));
  return others.length === 0 && (rank === 5 ? { variant: '3d' } : rank === 4);
}

/** A multiple of 64 is even faster than one of 8, and adds little to a long side. */
const paddedSize = (side: number) => (side > 2048 ? Math.ceil(side / 64) * 64 : Math.ceil(side / 8) * 8);

function paddingSample({ sizes: [size] = [] }: CureDetails): string[] {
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

/** The time in which a language model's head scores every position of its input, in a call that does not train. */
function findUnusedLogits({ evidence, run }: CallFacts) {
  const { operators, breakdown } = evidence;
  const heads = operators.filter((it) => it.layer?.endsWith('lm_head'));
  const [rows] = heads.find((it) => it.operator === 'aten::mm')?.shapes?.[0] ?? [];
  const hasPositions = operators.some(({ shapes }) => {
    const [batch = 0, positions = 0, width] = shapes?.[0] ?? [];
    return width !== undefined && positions > 1 && batch * positions === rows;
  });
  const usesAll = operators.some((it) => it.phase === 'backward' || /log_softmax/.test(it.operator ?? ''));
  const ms = scaleToTimedCallMs(heads, evidence);
  const applies = run?.execution?.takesLogitsToKeep && hasPositions && !usesAll;
  // Without that product the card draws less power, so the rest may run faster too.
  return Boolean(applies) && ms >= HEAD_SHARE * breakdown.totalMs && { ms, restMs: breakdown.totalMs - ms };
}

const NO_GRAD = ['+with torch.no_grad():  # {inferenceOnly}', '     y = model(x)'];

export const WORK_CURES = {
  'eval-no-grad': {
    answers: forFinding('autograd-on', (it) => it.isTraining),
    sample: ['+model.eval()', ...NO_GRAD],
  },
  'no-grad': {
    answers: forFinding('autograd-on'),
    tune: ['no-grad'],
    sample: NO_GRAD,
  },
  'last-logits': {
    mayHelp: findUnusedLogits,
    speedsKernels: true,
    sample: [
      '-out = model(x)',
      '+# {nextTokenOnly}',
      '+out = model(x, logits_to_keep=1)',
      ' y = out.logits[:, -1]',
    ],
  },
  'raise-recompile-limit': {
    answers: forFinding(
      'slow-op',
      (it, { evidence }) => it.cause === 'elementwise' && evidence?.hitRecompileLimit,
    ),
    speedsKernels: true,
    // The newer name, recompile_limit, is an alias of this one.
    sample: ['+torch._dynamo.config.cache_size_limit = 64', ' y = fast(x)'],
  },
  compile: {
    answers: forFinding(
      'slow-op',
      (it, known) => it.cause === 'elementwise' && !it.isCompiled && canCompile(known),
    ),
    mayHelp: (facts) => canCompile(facts) && touchRows(listFusableKernels(facts.evidence), facts),
    leaves: atThePeak('fused'),
    speedsKernels: true,
    tune: ['compile'],
    sample: ['-y = model(x)', '+fast = torch.compile(model)', '+y = fast(x)'],
  },
  tf32: {
    // The switch for matrix products does nothing for a convolution.
    answers: forFinding(
      'slow-op',
      (it, known) =>
        it.cause === 'fp32' &&
        it.isMostlyMatmul &&
        (known.evidence?.generation ?? 7) >= 8 &&
        isTorchCall(known),
    ),
    leaves: atThePeak('tf32'),
    speedsKernels: true,
    tune: ['tf32'],
    sample: ['+# {rounds}', '+torch.set_float32_matmul_precision("high")', ' y = model(x)'],
  },
  autocast: {
    answers: forFinding(
      'slow-op',
      (it, known) =>
        it.cause === 'fp32' && isTorchCall(known) && known.evidence && chooseHalfType(known.evidence),
    ),
    mayHelp(facts) {
      const stake = isTorchCall(facts) && touchRows(listFloatProducts(facts.evidence), facts);
      return stake && { ...stake, details: chooseHalfType(facts.evidence) };
    },
    // The other operators move half of the bytes too, so the products alone set no limit.
    leaves: (finding, facts) => ({ ...atThePeak('half')?.(finding, facts), isLimit: false }),
    speedsKernels: true,
    tune: ['fp16', 'bf16'],
    triedAs: ({ variant }) => variant ?? 'fp16',
    sample: ({ variant }) =>
      variant === 'bf16'
        ? ['+with torch.autocast("cuda", torch.bfloat16):', '     y = model(x)']
        : ['+with torch.autocast("cuda", torch.float16):', '     y = model(x)', '+# {needsScaler}'],
  },
  fp32: {
    answers: forFinding('slow-op', (it, known) => it.cause === 'fp64' && isTorchCall(known)),
    leaves: atThePeak('fp32'),
    speedsKernels: true,
    sample: ['+model.float()  # {fewerDigits}', '+if x.is_floating_point(): x = x.float()', ' y = model(x)'],
  },
  fp16: {
    answers: forFinding('slow-op', (it) => it.cause === 'bf16'),
    leaves: atThePeak('half'),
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
    answers: forFinding(
      'slow-op',
      (it) => it.cause === 'unaligned' && { sizes: it.oddSizes.map((size) => [size, paddedSize(size)]) },
    ),
    leaves: atThePeak('half'),
    speedsKernels: true,
    sample: paddingSample,
  },
  'repeat-heads': {
    answers: forFinding('slow-op', (it) => it.fallback?.isGrouped && it.suitsFusedAttention),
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
    answers: forFinding(
      'slow-op',
      (it, known) =>
        it.suitsFusedAttention && !it.fallback && isTorchCall(known) && hasTorchVersion(known, 2, 1),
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
    answers: forFinding(
      'slow-op',
      (it, { evidence }) => it.cause === 'layout' && evidence && chooseLayout(evidence),
    ),
    // The operators between the convolutions get other kernels too.
    leaves: aboutTheRest,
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
    answers: forFinding('slow-op', (it) => it.cause === 'recomputation'),
    // The second forward pass costs launches too, so its GPU time is a limit only where the GPU sets the pace.
    leaves: (finding, facts) => (facts.pace === 'gpu' ? atLeastTheRest(finding, facts) : {}),
    speedsKernels: true,
    sample: ['-y = checkpoint(model, x, use_reentrant=False)', '+y = model(x)  # {ifItFits}'],
  },
  'patches-as-product': {
    answers: forFinding('far-from-limit', (it) => it.isOnePatch),
    leaves: (finding, facts) => (facts.evidence.peaks ? atLeastTheRest(finding, facts) : {}),
    speedsKernels: true,
    sample: [
      '-y = conv(x).flatten(1)',
      '+w = conv.weight.flatten(1)',
      '+y = F.linear(x.flatten(1), w, conv.bias)',
    ],
  },
  'kv-cache': {
    answers: forFinding('slow-op', (it) => it.cause === 'no-cache'),
    speedsKernels: true,
    sample: ['-y = model.generate(x, use_cache=False)', '+y = model.generate(x, use_cache=True)'],
  },
} satisfies Record<string, CureDefinition>;
