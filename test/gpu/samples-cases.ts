import { CURE_CODES, type Cure, type CureCode } from '../../src/analysis/cures';
import { SAMPLED_CURES, buildTunedSample } from '../../src/analysis/cures/tuned-samples';
import { buildCureDiff } from '../../src/story/cure';
import { fillComment } from '../../src/words/placeholders';
import { loadWords } from '../../src/words';

/** The program round a sample, in Python. samples.py gives it `model` and changing `batches` by default. */
interface Harness {
  given?: string;
  /** Runs before the sample in each step, with a new `x`. */
  each?: string;
  /** Continues the sample's text. */
  then?: string;
  /** What each step keeps, if not `y`. */
  keep?: string;
  /** The reference, where the old side of the diff is itself wrong. */
  before?: string;
  /** Must be true after the new side has run. */
  holds?: string;
  /** The error that rounding may add, as a share of a typical value. */
  tolerance?: number;
}

const HALF = 0.1;
const PLAIN = 'y = model(x)';
const LOSS = 'loss = model(x).square().mean()';
const JAX = {
  given: `import jax
np.random.seed(0)  # The first import draws from it.
f = jax.jit(lambda x: jax.numpy.tanh(x) + x.sum(-1, keepdims=True))
batches = [jax.numpy.asarray(np.random.rand(n, 8).astype("float32")) for n in (3, 5, 32, 33, 7)]`,
  keep: 'torch.tensor(np.array(y))',
};
const RAGGED = 'batches = [randn(n, 64) for n in (3, 5, 32, 33, 7)]';
const DATA = 'data, batch_size, n = torch.randn(40, 64), 8, 1';
const LOADING = { given: DATA, then: 'for x in loader:\n    y = model(x.cuda())' };
const ROWS = { given: 'f = lambda row: row.softmax(0).max()', each: 'batch = x' };
const IMAGES = 'model, batches = convolution(), [randn(4, 8, 16, 16) for _ in batches]';
const VOLUMES =
  'model, batches = torch.nn.ConvTranspose3d(8, 8, 3, bias=False).cuda(), [randn(2, 8, 8, 8, 8) for _ in batches]';
const TOKENS = `model.insert(0, torch.nn.Embedding(99, 64).cuda())
batches = [torch.randint(99, (8,)).cuda() for _ in batches]`;
const LLAMA = `from transformers import LlamaConfig, LlamaForCausalLM
config = LlamaConfig(vocab_size=99, hidden_size=64, intermediate_size=64, num_hidden_layers=1, num_attention_heads=2, eos_token_id=None, initializer_range=0.5)
model = LlamaForCausalLM(config).cuda().eval()
batches = [torch.randint(3, 99, (1, 6)).cuda() for _ in batches]`;
const BART = `from transformers import BartConfig, BartForConditionalGeneration
config = BartConfig(vocab_size=99, d_model=64, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=64, decoder_ffn_dim=64, init_std=0.5)
model = BartForConditionalGeneration(config).cuda().eval()
batches = [torch.randint(3, 99, (1, 6)).cuda() for _ in batches]`;
const T5 = `from transformers import T5Config, T5ForConditionalGeneration
config = T5Config(vocab_size=99, d_model=64, d_ff=64, num_layers=1, decoder_start_token_id=0, eos_token_id=None, initializer_factor=3.0)
model = T5ForConditionalGeneration(config).cuda().eval()
batches = [torch.randint(3, 99, (1, 6)).cuda() for _ in batches]`;
const COMPILED = 'torch._dynamo.utils.counters["stats"]["unique_graphs"] > 0';
const STREAM = 's = torch.cuda.Stream()';

/** These are commands for a shell, and compute nothing. */
export const NOT_RUNNABLE = ['unset-launch-blocking', 'free-gpu', 'no-profiler'];

const HARNESSES: Partial<Record<CureCode | `${CureCode} ${NonNullable<Cure['variant']>}`, Harness>> = {
  'measure-again': {},
  'move-to-gpu': {
    given: 'model, batches = model.cpu(), [x.cpu() for x in batches]',
    holds: 'y.is_cuda',
  },
  'wait-stream': {
    given: `${STREAM}\nmodel.register_forward_hook(lambda _, __, y: late(y))`,
    each: 'x = late(late(x))',
    keep: 'y.clone()',
    before: PLAIN,
  },
  'block-until-ready': { ...JAX, holds: 'y.is_ready()' },
  'find-race': {},
  'check-inputs': {},
  'warm-up': {},
  'dynamic-shapes': { given: RAGGED, before: PLAIN },
  'benchmark-off': { given: IMAGES, tolerance: 0.01, holds: 'not torch.backends.cudnn.benchmark' },
  'freeze-gc': { given: 'build = linear', then: PLAIN },
  'find-stall': {},
  'anomaly-off': { each: LOSS, keep: 'model[0].weight.grad.clone()' },
  'remove-sync': {
    given: 'total, batches = 0, batches * 100',
    each: 'loss = model(x).square().mean().bfloat16()',
    keep: 'float(total)',
  },
  'remove-sync explicit': {},
  'upload-once': { given: 'mask = torch.rand(64)' },
  'fused-optimizer': {
    given: 'params, lr, scaler = list(model.parameters()), 0.01, torch.amp.GradScaler()',
    then: `optimizer.zero_grad()
y = model(x)
scaler.scale(y.square().mean()).backward()
scaler.step(optimizer)
scaler.update()`,
    tolerance: 0.01,
  },
  'pin-memory': {
    given: `${DATA}\nloader = DataLoader(data, batch_size, pin_memory=True)`,
    then: `    ${PLAIN}`,
  },
  'pin-memory readback': { each: 'y = late(x).half()', keep: 'out.clone()', holds: 'out.is_pinned()' },
  'keep-cache': {},
  'batch-loop': ROWS,
  'remove-loop': {
    given: 'n, counts = 5, torch.zeros(5).long().cuda()',
    each: 'x = (x.flatten().abs() * 2).long()',
    keep: 'counts[:n].clone()',
  },
  'remove-loop model': { each: 'batch = x', tolerance: 0.001 },
  'remove-loop filling': { each: 'values = x.flatten()[:9].tolist(); x = torch.zeros(9)', keep: 'x' },
  'remove-loop hidden': { keep: 'total', tolerance: 0.001 },
  'remove-loop sequential': { each: 'x = x.clone()', keep: 'x', tolerance: 0.001 },
  'compute-on-gpu': { given: 'n = 8', keep: 'mask * x.sum()', holds: 'mask.is_cuda' },
  'larger-products': {
    given: 'm, batches = randn(3, 4, 4), [randn(3, 9, 4) for _ in batches]',
    tolerance: 0.001,
  },
  'cuda-graph': { given: 'model.requires_grad_(False)' },
  'compile-more': { given: 'f = torch.tanh', before: 'y = f(model(x))' },
  'loader-workers': LOADING,
  'loader-workers more': LOADING,
  'keep-workers': { ...LOADING, holds: 'loader.persistent_workers' },
  'no-grad': { holds: 'not y.requires_grad' },
  'eval-no-grad': {
    given: 'model.append(torch.nn.Dropout())',
    before: 'y = model.eval()(x)',
    holds: 'not y.requires_grad',
  },
  tf32: { tolerance: 0.01 },
  autocast: { keep: 'y.float()', tolerance: 0.01 },
  'autocast bf16': { keep: 'y.float()', tolerance: HALF },
  fp32: {
    given: 'model, batches = model.double(), [x.double() for x in batches]',
    keep: 'y.double()',
    holds: 'y.dtype == torch.float32',
  },
  pad: { given: 'w, batches = randn(61, 1001), [randn(2, 5, 61) for _ in batches]' },
  'fused-attention': {
    given: 'scale, mask = 0.3, torch.full((16, 16), -torch.inf).triu(1).cuda()',
    each: 'q, k, v = randn(3, 2, 4, 16, 32)',
    tolerance: 0.01,
  },
  'channels-last': { given: IMAGES, tolerance: 0.01, holds: 'not y.is_contiguous()' },
  'channels-last 3d': { given: VOLUMES, tolerance: 0.01, holds: 'not y.is_contiguous()' },
  'static-cache': { given: `${LLAMA}\ntorch._dynamo.utils.counters.clear()`, holds: COMPILED },
  'last-logits': { given: LLAMA, holds: 'out.logits.size(1) == 1' },
  'kv-cache': {
    given: `from transformers import GPT2Config, GPT2LMHeadModel
config = GPT2Config(vocab_size=99, n_embd=32, n_layer=1, n_head=2, bos_token_id=0, eos_token_id=0, initializer_range=0.5)
model = GPT2LMHeadModel(config).double().cuda().eval()
batches = [torch.randint(1, 99, (1, 6)).cuda() for _ in batches]`,
  },
  compile: {},
  'raise-recompile-limit': { given: 'fast = torch.compile(model)' },
  'bucket-key': {
    given: `import triton
import triton.language as tl
configs = [triton.Config({}, num_warps=it) for it in (1, 2)]`,
    then: `def kernel(x, y, n, bucket):
    at = tl.arange(0, 64)
    tl.store(y + at, tl.load(x + at) * 2, mask=at < n)
y, n = torch.zeros_like(x), 17 + len(kept)
kernel[(1,)](x, y, n, triton.next_power_of_2(n))`,
  },
  'jit-once': JAX,
  'keep-weights': { given: 'import accelerate\nmodel.cpu()' },
  fp16: {
    given: `${TOKENS}\nbuild = model.to`,
    then: PLAIN,
    keep: 'y.float()',
    holds: 'y.dtype == torch.float16',
    tolerance: HALF,
  },
  'repeat-heads': { each: 'q, (k, v) = randn(2, 8, 16, 32), randn(2, 2, 2, 16, 32)', tolerance: 0.01 },
  'no-checkpointing': {
    given: 'from torch.utils.checkpoint import checkpoint',
    then: 'y.square().mean().backward()\ndescend(model)',
  },
  'patches-as-product': {
    given:
      'conv, batches = torch.nn.Conv3d(3, 8, (2, 4, 4), (2, 4, 4)).cuda(), [randn(6, 3, 2, 4, 4) for _ in batches]',
    tolerance: 0.01,
  },
};

type Printed = [name: string, cure: Cure];

/** Every diff that a profile can show. */
export const PRINTED: Printed[] = [
  ...CURE_CODES.map((code): Printed => [code, { code }]),
  ['loader-workers more', { code: 'loader-workers', variant: 'more' }],
  ...(['model', 'filling', 'hidden', 'sequential'] as const).map((variant): Printed => [
    `remove-loop ${variant}`,
    { code: 'remove-loop', variant },
  ]),
  ['autocast bf16', { code: 'autocast', variant: 'bf16' }],
  ['channels-last 3d', { code: 'channels-last', variant: '3d' }],
  ['remove-sync explicit', { code: 'remove-sync', variant: 'explicit' }],
  ...['Adam', 'SGD'].map((optimizer): Printed => [
    `fused ${optimizer}`,
    { code: 'fused-optimizer', optimizer },
  ]),
  ['pin-memory readback', { code: 'pin-memory', variant: 'readback' }],
  ['pad to 8', { code: 'pad', sizes: [[51, 56]] }],
  ['pad to 64', { code: 'pad', sizes: [[50257, 50304]] }],
  ['graph after a sync', { code: 'cuda-graph', needs: 'remove-sync' }],
];

const GRAPH_AFTER_SYNC: Harness = {
  given: 'total = 0\nmodel.requires_grad_(False)',
  each: LOSS,
  keep: '[y, torch.tensor(float(total))]',
};

export const harnessOf = ([, { code, needs, variant }]: Printed): Harness | undefined =>
  needs ? GRAPH_AFTER_SYNC : HARNESSES[variant ? (`${code} ${variant}` as const) : code];

/** As in the probe, two cures that change the same thing are never tried together. */
const RIVALS = [
  ['tf32', 'bf16', 'fp16'],
  ['reduce-overhead', 'compile'],
  ['reduce-overhead', 'graph'],
];
const NEVER_IN_TRAINING = ['no-grad', 'fp16', 'graph', 'reduce-overhead'];

/** Every winner that --tune can name. */
export const WINNERS = SAMPLED_CURES.flatMap((one, at) => [
  [one],
  ...SAMPLED_CURES.slice(at + 1).map((other) => [one, other]),
])
  .filter((cures) => !RIVALS.some((rivals) => rivals.filter((it) => cures.includes(it)).length > 1))
  .flatMap((cures) => [
    { cures, trains: false },
    ...(cures.some((it) => NEVER_IN_TRAINING.includes(it)) ? [] : [{ cures, trains: true }]),
  ]);

function caseOfDiff(printed: Printed) {
  const [name, cure] = printed;
  const lines = buildCureDiff(cure, loadWords('en'));
  const without = (sign: string) => lines.flatMap((it) => (it.sign === sign ? [] : it.text)).join('\n');
  return { name, before: without('+'), after: without('-'), ...harnessOf(printed) };
}

function caseOfWinner({ cures, trains }: (typeof WINNERS)[number]) {
  const has = (pattern: RegExp) => cures.some((it) => pattern.test(it));
  return {
    name: `tuned: ${cures.join(' + ')}${trains ? ', training' : ''}`,
    before: PLAIN,
    after: buildTunedSample(cures, trains)
      .map((it) => fillComment(it, loadWords('en').profile.cure.comments))
      .join('\n'),
    given: [
      has(/channels/) ? IMAGES : '',
      trains || has(/no-grad/) ? '' : 'model.requires_grad_(False)',
    ].join('\n'),
    then: trains ? 'y.square().mean().backward()\ndescend(model)' : '',
    keep: 'y.view(-1)',
    tolerance: has(/16/) ? HALF : 0.01,
  };
}

const DIFF_CASES = PRINTED.filter(([name]) => !NOT_RUNNABLE.includes(name)).map(caseOfDiff);

const varyCases = (names: string[], suffix: string, changes: Harness & { goesOn?: true }) =>
  DIFF_CASES.filter(({ name }) => names.includes(name)).map((it) => ({
    ...it,
    ...changes,
    name: `${it.name}, ${suffix}`,
  }));

/** The samples that change a model, or how it is called. */
const CHANGING_THE_MODEL = [
  'cuda-graph',
  'compile',
  'dynamic-shapes',
  'tf32',
  'autocast',
  'autocast bf16',
  'channels-last',
  'channels-last 3d',
  'no-checkpointing',
];

export const CURE_CASES = [
  ...DIFF_CASES,
  ...varyCases(CHANGING_THE_MODEL, 'in a program that goes on', {
    goesOn: true,
    then: '',
    keep: 'y.float()',
    holds: 'True',
    tolerance: HALF,
  }),
  ...varyCases(['fp32'], 'on token ids', { given: `${TOKENS}\nmodel.double()` }),
  ...varyCases(['move-to-gpu'], 'on token ids', {
    given: `${TOKENS}\nmodel, batches = model.cpu(), [x.cpu() for x in batches]`,
  }),
  ...varyCases(['cuda-graph', 'autocast', 'check-inputs'], 'on token ids', {
    given: `${TOKENS}\nmodel.requires_grad_(False)`,
  }),
  ...varyCases(['static-cache'], 'on T5', { given: `${T5}\ntorch._dynamo.utils.counters.clear()` }),
  ...varyCases(['static-cache'], 'on BART', { given: `${BART}\ntorch._dynamo.utils.counters.clear()` }),
];

export const CASES = [
  ...WINNERS.map(caseOfWinner),
  {
    ...caseOfWinner({ cures: ['graph'], trains: false }),
    name: 'tuned: graph, in a program that goes on',
    keep: 'y.float()',
    tolerance: HALF,
    goesOn: true,
  },
  ...CURE_CASES,
  // JAX comes last, because a DataLoader cannot safely fork once JAX has started its threads.
].sort((a, b) => Number(a.given === JAX.given) - Number(b.given === JAX.given));
