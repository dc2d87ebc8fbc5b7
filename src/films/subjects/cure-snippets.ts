import type { Cure, CureCode } from '../../measurement/analysis/cures';
import { paddedSize } from '../../measurement/analysis/findings/slow-work';
import type { DiffLine } from '../../parts/code/diff';
import type { Words } from '../../words';

type Notes = Words['profile']['cure']['comments'];

const REDUCE_OVERHEAD = [
  '-y = model(x)',
  '+fast = torch.compile(',
  '+    model, mode="reduce-overhead")',
  '+# {overwritten}',
  '+y = fast(x).clone()',
];
const NO_GRAD = ['+with torch.no_grad():  # {inferenceOnly}', '     y = model(x)'];
const LOADER = ' loader = DataLoader(';

const padding = (multiple: number, comment = '') => [
  '-y = x @ w',
  `+k, n = w.shape${comment}`,
  `+wide = F.pad(w, (0, -n % ${multiple}, 0, -k % ${multiple}))`,
  `+y = F.pad(x, (0, -k % ${multiple})) @ wide`,
  '+y = y[..., :n]',
];

/**
 * Each cure as a diff on typical code. A line starts with its sign, and a comment names one of the notes in
 * `words`. The GPU tests run both sides of each diff over changing inputs.
 */
const SNIPPETS: Record<CureCode, string[]> = {
  'measure-again': [' y = model(x)', '+torch.cuda.synchronize()', ' t1 = time.perf_counter()'],
  'move-to-gpu': ['-y = model(x)', '+model.cuda()', '+y = model(x.cuda())'],
  'wait-stream': [
    '+s.wait_stream(torch.cuda.current_stream())',
    ' with torch.cuda.stream(s):',
    '     y = model(x)',
    '+torch.cuda.current_stream().wait_stream(s)',
  ],
  'block-until-ready': [' y = f(x)', '+jax.block_until_ready(y)'],
  'sync-library': [' y = f(x)', '+jax.block_until_ready(y)  # {ifJax}'],
  'find-race': [' y = model(x)', '+torch.testing.assert_close(y, model(x))'],
  'check-inputs': ['+assert x.isfinite().all()', ' y = model(x)'],
  'unset-launch-blocking': ['-CUDA_LAUNCH_BLOCKING=1 python run.py', '+python run.py'],
  'free-gpu': ['+nvidia-smi'],
  'no-profiler': ['-nsys profile python run.py', '+python run.py'],
  'warm-up': ['+for _ in range(3): model(x)', ' with torch.profiler.profile():', '     y = model(x)'],
  'dynamic-shapes': [
    '-fast = torch.compile(model)',
    '+fast = torch.compile(model, dynamic=True)',
    ' y = fast(x)',
  ],
  'runtime-argument': [' @triton.jit', '-def kernel(x, n: tl.constexpr):', '+def kernel(x, n):  # {noShape}'],
  'fixed-shapes': [
    '-y = model(x)',
    '+n = len(x)  # {rowsApart}',
    '+pad = x.new_zeros(-n % 32, *x.shape[1:])',
    '+y = model(torch.cat([x, pad]))[:n]',
  ],
  'freeze-gc': [' model = build()', '+gc.freeze()'],
  'find-stall': [
    '+with torch.profiler.profile() as run:',
    '     for x in batches:',
    '         y = model(x)',
    '+run.export_chrome_trace("trace.json")',
  ],
  'anomaly-off': ['-torch.autograd.set_detect_anomaly(True)', ' loss.backward()'],
  // A sum in half precision soon stops growing.
  'remove-sync': ['-total += loss.item()', '+total += loss.detach().double()', '+# {readLater}'],
  'upload-once': [
    '+mask = mask.cuda()  # {constant}',
    ' for x in batches:',
    '-    y = model(x * mask.cuda())',
    '+    y = model(x * mask)',
  ],
  'fused-optimizer': ['-optimizer = AdamW(params, lr)', '+optimizer = AdamW(params, lr, fused=True)'],
  'pin-memory': [
    LOADER,
    '-    data, batch_size)',
    '+    data, batch_size, pin_memory=True)',
    ' for x in loader:',
    '-    y = model(x.cuda())',
    '+    y = model(x.cuda(non_blocking=True))',
  ],
  'keep-cache': [' y = model(x)', '-torch.cuda.empty_cache()'],
  'batch-loop': ['-y = [f(x).item() for x in batch]', '+y = torch.vmap(f)(batch).flatten().tolist()'],
  'cuda-graph': REDUCE_OVERHEAD,
  'reduce-overhead': REDUCE_OVERHEAD,
  'compile-more': [
    '-fast = torch.compile(f)',
    '-y = fast(model(x))',
    '+fast = torch.compile(lambda x: f(model(x)))',
    '+y = fast(x)',
  ],
  'loader-workers': [
    LOADER,
    '-    data, batch_size)',
    '+    data, batch_size, num_workers=8)',
    '+# {shards}',
  ],
  'faster-loader': [
    LOADER,
    '-    data, batch_size, num_workers=n)',
    '+    data, batch_size, num_workers=2 * n)',
  ],
  'prepare-ahead': [
    '-loader = map(prepare, items)',
    '+loader = DataLoader(  # {cpuOnly}',
    '+    items, batch_size=None,',
    '+    collate_fn=prepare, num_workers=4)',
    ' for x in loader:',
    '     y = model(x.cuda())',
  ],
  'no-grad': NO_GRAD,
  'eval-no-grad': ['+model.eval()', ...NO_GRAD],
  'move-less': [
    '-x = x.cuda()',
    '+# {pinnedInput}',
    '+with torch.cuda.stream(s):',
    '+    x = x.cuda(non_blocking=True)',
    '+torch.cuda.current_stream().wait_stream(s)',
    '+x.record_stream(torch.cuda.current_stream())',
    ' y = model(x)',
  ],
  'batch-calls': ['-y = torch.stack([f(x) for x in batch])', '+y = torch.vmap(f)(batch)'],
  tf32: ['+# {rounds}', '+torch.set_float32_matmul_precision("high")', ' y = model(x)'],
  autocast: [
    '+with torch.autocast("cuda", torch.float16):',
    '     y = model(x)',
    '+y = y.float()',
    '+# {needsScaler}',
  ],
  fp32: ['-y = model(x)', '+model.float()  # {fewerDigits}', '+y = model(x.float())'],
  pad: padding(8),
  'fused-attention': [
    '-scores = q @ k.mT * scale + mask',
    '-y = scores.softmax(-1) @ v',
    '+y = F.scaled_dot_product_attention(',
    '+    q, k, v, attn_mask=mask, scale=scale)',
  ],
  'fewer-casts': [
    '+cast = w.to(dtype)  # {constant}',
    ' for x in batches:',
    '-    y = x @ w.to(dtype)',
    '+    y = x @ cast',
  ],
  'channels-last': [
    '-y = model(x)',
    '+nhwc = torch.channels_last',
    '+model.to(memory_format=nhwc)',
    '+x = x.to(memory_format=nhwc)',
    '+y = model(x).contiguous()',
  ],
  'kv-cache': ['-y = model.generate(x, use_cache=False)', '+y = model.generate(x, use_cache=True)'],
  compile: ['-y = model(x)', '+fast = torch.compile(model)', '+y = fast(x)'],
};

/** Cures that are written another way in some programs. */
export const VARIANTS = {
  // PyTorch pins the target of such a copy. Read before it has arrived, it holds garbage.
  readback: {
    'pin-memory': [
      '-out = y.cpu()',
      '+# {pinnedOutput}',
      '+out = y.to("cpu", non_blocking=True)',
      '+torch.cuda.synchronize()  # {beforeReading}',
    ],
  },
  // NumPy pads and slices, since JAX would compile both anew for each shape.
  jax: {
    'fixed-shapes': [
      '-y = f(x)',
      '+n = len(x)  # {rowsApart}',
      '+shape = (n + -n % 32, *x.shape[1:])',
      '+y = f(np.resize(np.asarray(x), shape))',
      '+y = np.asarray(y)[:n]',
    ],
  },
} satisfies Record<string, Partial<typeof SNIPPETS>>;

export type Variant = keyof typeof VARIANTS;

function ownLinesOf({ code, sizes: [size] = [] }: Cure, variant?: Variant): string[] {
  if (size) return padding(paddedSize(size) % 64 === 0 ? 64 : 8, `  # ${size} → ${paddedSize(size)}`);
  return { ...SNIPPETS, ...(variant && VARIANTS[variant]) }[code];
}

/** The diff for a cure. If it depends on another cure, that one's lines come first. */
export function snippetOf(cure: Cure, notes: Notes, variant?: Variant): DiffLine[] {
  return [...(cure.needs ? SNIPPETS[cure.needs] : []), ...ownLinesOf(cure, variant)].map((line) => ({
    sign: line[0] as DiffLine['sign'],
    text: line.slice(1).replace(/\{(\w+)\}/, (_, key: keyof Notes) => notes[key]),
  }));
}
