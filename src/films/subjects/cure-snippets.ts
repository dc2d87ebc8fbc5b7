import type { Cure, CureCode } from '../../measurement/analysis/cures';
import { paddedSize } from '../../measurement/analysis/findings/slow-work';
import type { DiffLine } from '../../storyboard/diff';

const REDUCE_OVERHEAD = ['+call = torch.compile(', '+    call, mode="reduce-overhead")'];
const NO_GRAD = ['+with torch.no_grad():', '     model(x)'];
const SYNC_FIRST = ['+torch.cuda.synchronize()', ' y = model(x)'];

/** Each cure as a diff on typical code. A line starts with its sign. */
const SNIPPETS: Record<CureCode, string[]> = {
  'measure-again': SYNC_FIRST,
  'move-to-gpu': ['+model, x = model.cuda(), x.cuda()', ' y = model(x)'],
  'wait-stream': [' y = model(x)', '+torch.cuda.current_stream().wait_stream(s)'],
  'block-until-ready': [' y = f(x)', '+y.block_until_ready()'],
  'sync-library': [' y = f(x)', '+y.block_until_ready()  # JAX'],
  'find-race': ['+torch.testing.assert_close(y, expected)'],
  'check-inputs': ['+assert x.isfinite().all()', ' y = model(x)'],
  'unset-launch-blocking': ['-CUDA_LAUNCH_BLOCKING=1 python run.py', '+python run.py'],
  'free-gpu': ['+nvidia-smi'],
  'no-profiler': ['-nsys profile python run.py', '+python run.py'],
  'warm-up': ['+for _ in range(3): step()', ' with torch.profiler.profile():', '     step()'],
  'dynamic-shapes': ['+torch.compile(model, dynamic=True)'],
  'runtime-argument': ['-def kernel(x, n: tl.constexpr):', '+def kernel(x, n):'],
  'fixed-shapes': ['+x = F.pad(x, (0, -x.shape[-1] % 128))', ' y = model(x)'],
  'freeze-gc': [' model = build()', '+gc.freeze()'],
  'find-stall': ['+with torch.profiler.profile():', '     for _ in range(50): model(x)'],
  'anomaly-off': ['-torch.autograd.set_detect_anomaly(True)', ' loss.backward()'],
  'remove-sync': ['-total += loss.item()', '+total += loss.detach()'],
  'upload-once': ['+x = x.cuda()', ' for _ in range(steps):', '     model(x)'],
  'fused-optimizer': ['+torch.optim.AdamW(params, fused=True)'],
  'pin-memory': ['+DataLoader(data, pin_memory=True)', '+x = x.cuda(non_blocking=True)'],
  'keep-cache': [' y = model(x)', '-torch.cuda.empty_cache()'],
  'batch-loop': ['-[f(x).item() for x in batch]', '+f(batch).tolist()'],
  'cuda-graph': REDUCE_OVERHEAD,
  'reduce-overhead': REDUCE_OVERHEAD,
  'compile-more': ['-loss = torch.compile(loss)', '+step = torch.compile(step)'],
  'loader-workers': [' DataLoader(', '     data, batch_size,', '+    num_workers=8)'],
  'faster-loader': [' DataLoader(', '     data, batch_size,', '+    num_workers=os.cpu_count())'],
  'prepare-ahead': ['+x = prepare().cuda()', ' for _ in range(steps):', '     model(x)'],
  'no-grad': NO_GRAD,
  'eval-no-grad': ['+model.eval()', ...NO_GRAD],
  'move-less': ['+with torch.cuda.stream(copying):', '     x = x.cuda(non_blocking=True)'],
  'batch-calls': ['-[f(x) for x in batch]', '+f(torch.stack(batch))'],
  tf32: ['+torch.set_float32_matmul_precision("high")', ' y = model(x)'],
  autocast: ['+with torch.autocast("cuda"):', '     y = model(x)'],
  fp32: ['+x = x.float()', ' y = model(x)'],
  pad: ['+size = (size + 7) // 8 * 8'],
  'fused-attention': ['-(q @ k.mT * scale).softmax(-1) @ v', '+F.scaled_dot_product_attention(q, k, v)'],
  'fewer-casts': ['+model, x = model.bfloat16(), x.bfloat16()', ' y = model(x)'],
  'channels-last': [
    '+nhwc = torch.channels_last',
    '+model.to(memory_format=nhwc)',
    '+x = x.to(memory_format=nhwc)',
  ],
  'kv-cache': ['+model.generate(prompt, use_cache=True)'],
  compile: ['+model = torch.compile(model)', ' y = model(x)'],
};

/** Reading a copy that does not block, before it has arrived, gives garbage. */
const PINNED_READBACK = [
  '+out = torch.empty(y.shape, pin_memory=True)',
  '+out.copy_(y, non_blocking=True)',
  '+torch.cuda.synchronize()',
];

/** The diff for a cure. If it depends on another cure, that one's lines come first. */
export function snippetOf({ code, needs, sizes: [size] = [] }: Cure, isReadback: boolean): DiffLine[] {
  const own = size
    ? [`-size = ${size}`, `+size = ${paddedSize(size)}`]
    : code === 'pin-memory' && isReadback
      ? PINNED_READBACK
      : SNIPPETS[code];
  return [...(needs ? SNIPPETS[needs] : []), ...own].map((line) => ({
    sign: line[0] as DiffLine['sign'],
    text: line.slice(1),
  }));
}
