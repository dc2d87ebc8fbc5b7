// Cures that give the GPU less to do.
import type { OperatorTotal } from '../../timeline';
import type { Evidence } from '../evidence';
import { floatProductsOf, fusableOf, partOfCallMs } from '../findings/slow-work';
import { paceOf } from '../pace';
import { type CureDetails, type CureRecord, on } from './record';

/** With no finding, a cure is offered once it would touch this share of a call whose pace the GPU sets. */
const TOUCHED_SHARE = 0.35;

/** A smaller head is not the model's costliest layer. */
const HEAD_SHARE = 0.25;

const touching = (rowsOf: (evidence: Evidence) => OperatorTotal[]) => (evidence: Evidence) => {
  const ms = partOfCallMs(rowsOf(evidence), evidence);
  return paceOf(evidence) === 'gpu' && ms >= TOUCHED_SHARE * evidence.breakdown.totalMs ? ms : 0;
};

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
function allLogitsMs(evidence: Evidence): number {
  const { operators, breakdown } = evidence;
  const heads = operators.filter((it) => it.layer?.endsWith('lm_head'));
  const [rows] = heads.find((it) => it.operator === 'aten::mm')?.shapes?.[0] ?? [];
  const hasPositions = operators.some(({ shapes }) => {
    const [batch = 0, positions = 0, width] = shapes?.[0] ?? [];
    return width !== undefined && positions > 1 && batch * positions === rows;
  });
  const usesAll = operators.some((it) => it.phase === 'backward' || /log_softmax/.test(it.operator ?? ''));
  const ms = partOfCallMs(heads, evidence);
  return hasPositions && !usesAll && ms >= HEAD_SHARE * breakdown.totalMs ? ms : 0;
}

const NO_GRAD = ['+with torch.no_grad():  # {inferenceOnly}', '     y = model(x)'];

export const WORK_CURES = {
  'eval-no-grad': {
    answers: on('autograd-on', (it) => it.isTraining),
    tune: ['no-grad'],
    sample: ['+model.eval()', ...NO_GRAD],
  },
  'no-grad': {
    answers: on('autograd-on'),
    tune: ['no-grad'],
    sample: NO_GRAD,
  },
  'move-less': {
    mayHelpMs: (evidence) => (paceOf(evidence) === 'copies' ? evidence.breakdown.busyMs : 0),
    sample: [
      '-x = x.cuda()',
      '+# {pinnedInput}',
      '+with torch.cuda.stream(s):',
      '+    x = x.cuda(non_blocking=True)',
      '+torch.cuda.current_stream().wait_stream(s)',
      '+x.record_stream(torch.cuda.current_stream())',
      ' y = model(x)',
    ],
  },
  'last-logits': {
    mayHelpMs: allLogitsMs,
    // Without that product the card draws less power, so the rest may run faster too.
    isUnbounded: () => true,
    speedsKernels: true,
    sample: [
      '-out = model(x)',
      '+# {nextTokenOnly}',
      '+out = model(x, logits_to_keep=1)',
      ' y = out.logits[:, -1]',
    ],
  },
  'raise-recompile-limit': {
    answers: on('slow-op', (it, evidence) => it.cause === 'elementwise' && evidence?.hitRecompileLimit),
    speedsKernels: true,
    // The newer name, recompile_limit, is an alias of this one.
    sample: ['+torch._dynamo.config.cache_size_limit = 64', ' y = fast(x)'],
  },
  'compile-the-rest': {
    answers: on('slow-op', (it) => it.cause === 'elementwise' && it.isCompiled),
    speedsKernels: true,
    sample: [
      '-fast = torch.compile(model)',
      '+# {namesBreak}',
      '+fast = torch.compile(model, fullgraph=True)',
      ' y = fast(x)',
    ],
  },
  compile: {
    answers: on('slow-op', (it) => it.cause === 'elementwise'),
    mayHelpMs: touching(fusableOf),
    speedsKernels: true,
    tune: ['compile'],
    sample: ['-y = model(x)', '+fast = torch.compile(model)', '+y = fast(x)'],
  },
  tf32: {
    // The switch for matrix products does nothing for a convolution.
    answers: on(
      'slow-op',
      (it, evidence) => it.cause === 'fp32' && it.isMostlyMatmul && (evidence?.generation ?? 7) >= 8,
    ),
    speedsKernels: true,
    tune: ['tf32', 'bf16'],
    sample: ['+# {rounds}', '+torch.set_float32_matmul_precision("high")', ' y = model(x)'],
  },
  autocast: {
    answers: on('slow-op', (it) => it.cause === 'fp32'),
    mayHelpMs: touching(floatProductsOf),
    speedsKernels: true,
    tune: ['bf16', 'fp16'],
    sample: [
      '+with torch.autocast("cuda", torch.float16):',
      '     y = model(x)',
      '+y = y.float()',
      '+# {needsScaler}',
    ],
  },
  fp32: {
    answers: on('slow-op', (it) => it.cause === 'fp64'),
    speedsKernels: true,
    sample: ['-y = model(x)', '+model.float()  # {fewerDigits}', '+y = model(x.float())'],
  },
  fp16: {
    answers: on('slow-op', (it) => it.cause === 'bf16'),
    speedsKernels: true,
    sample: ['-y = model(x)', '+model.half()  # {smallerRange}', '+y = model(x.half())', '+# {needsScaler}'],
  },
  pad: {
    answers: on(
      'slow-op',
      (it) => it.cause === 'unaligned' && { sizes: it.oddSizes.map((size) => [size, paddedSize(size)]) },
    ),
    speedsKernels: true,
    sample: paddingSample,
  },
  'repeat-heads': {
    answers: on('slow-op', (it) => it.fallback?.isGrouped),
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
  'find-fallback': {
    answers: on('slow-op', (it) => it.fallback !== undefined),
    speedsKernels: true,
    sample: [
      '+torch.backends.cuda.enable_math_sdp(False)',
      '+# {namesObstacle}',
      ' y = F.scaled_dot_product_attention(q, k, v)',
    ],
  },
  'fused-attention': {
    answers: on('slow-op', (it) => it.cause === 'unfused-attention'),
    speedsKernels: true,
    sample: [
      '-scores = q @ k.mT * scale + mask',
      '-y = scores.softmax(-1) @ v',
      '+y = F.scaled_dot_product_attention(',
      '+    q, k, v, attn_mask=mask, scale=scale)',
    ],
  },
  'fewer-casts': {
    answers: on('slow-op', (it) => it.cause === 'casts'),
    speedsKernels: true,
    sample: [
      '+cast = w.to(dtype)  # {constant}',
      ' for x in batches:',
      '-    y = x @ w.to(dtype)',
      '+    y = x @ cast',
    ],
  },
  'channels-last': {
    answers: on('slow-op', (it) => it.cause === 'layout'),
    // The operators between the convolutions get other kernels too.
    isUnbounded: () => true,
    speedsKernels: true,
    tune: ['channels-last'],
    sample: [
      '-y = model(x)',
      '+nhwc = torch.channels_last',
      '+model.to(memory_format=nhwc)',
      '+x = x.to(memory_format=nhwc)',
      '+y = model(x).contiguous()',
    ],
  },
  'no-checkpointing': {
    answers: on('slow-op', (it) => it.cause === 'recomputation'),
    speedsKernels: true,
    sample: ['-y = checkpoint(model, x, use_reentrant=False)', '+y = model(x)  # {ifItFits}'],
  },
  'patches-as-product': {
    answers: on('far-from-limit', (it) => it.isOnePatch),
    speedsKernels: true,
    sample: [
      '-y = conv(x).flatten(1)',
      '+w = conv.weight.flatten(1)',
      '+y = F.linear(x.flatten(1), w, conv.bias)',
    ],
  },
  'kv-cache': {
    answers: on('slow-op', (it) => it.cause === 'no-cache'),
    isUnbounded: () => true,
    speedsKernels: true,
    sample: ['-y = model.generate(x, use_cache=False)', '+y = model.generate(x, use_cache=True)'],
  },
} satisfies Record<string, CureRecord>;
