// Cures for what makes the times doubtful.
import { isTorchCall } from './prerequisites';
import { type CureDefinition, forFinding } from './definition';

export const DOUBT_CURES = {
  'measure-again': {
    answers: forFinding('inconsistent-clocks'),
    sample: [' y = model(x)', '+torch.cuda.synchronize()', ' t1 = time.perf_counter()'],
  },
  'move-to-gpu': {
    answers: forFinding('no-gpu-work', (_, known) => isTorchCall(known)),
    sample: ['-y = model(x)', '+model.cuda()', '+y = model(x.cuda())'],
  },
  'wait-stream': {
    answers: forFinding('missed-work', (it) => !it.library),
    sample: [
      '+s.wait_stream(torch.cuda.current_stream())',
      ' with torch.cuda.stream(s):',
      '     y = model(x)',
      '+torch.cuda.current_stream().wait_stream(s)',
    ],
  },
  'block-until-ready': {
    answers: forFinding('missed-work', (it) => it.library?.startsWith('jax')),
    sample: [' y = f(x)', '+jax.block_until_ready(y)'],
  },
  'find-race': {
    answers: forFinding('output-differs'),
    sample: [' y = model(x)', '+torch.testing.assert_close(y, model(x))'],
  },
  'check-inputs': {
    answers: forFinding('not-finite', (it) => it.holds === 'nan'),
    sample: ['+assert x.isfinite().all()', ' y = model(x)'],
  },
  'unset-launch-blocking': {
    answers: forFinding('launch-blocking'),
    sample: ['-CUDA_LAUNCH_BLOCKING=1 python run.py', '+python run.py'],
  },
  'free-gpu': {
    answers: forFinding('shared-gpu'),
    sample: ['+nvidia-smi'],
  },
  'no-profiler': {
    answers: forFinding('profiled', (it) => !it.isTrace),
    sample: ['-nsys profile python run.py', '+python run.py'],
  },
  'warm-up': {
    answers: forFinding('cold-start', (it) => it.isAllCold),
    sample: ['+for _ in range(3): model(x)', ' with torch.profiler.profile():', '     y = model(x)'],
  },
  'dynamic-shapes': {
    answers: forFinding('compiling', (it) => it.cause === 'dynamo'),
    sample: [
      '-fast = torch.compile(model)',
      '+# {ifSizeChanges}',
      '+fast = torch.compile(model, dynamic=True)',
      ' y = fast(x)',
    ],
  },
  'bucket-key': {
    answers: forFinding('compiling', (it) => it.cause === 'triton' && it.isSearching),
    sample: [
      '-@triton.autotune(configs, key=["n"])',
      '+# bucket = triton.next_power_of_2(n)',
      '+@triton.autotune(configs, key=["bucket"])',
      ' @triton.jit',
    ],
  },
  'jit-once': {
    answers: forFinding('compiling', (it) => it.jitsAnew),
    sample: [
      '+fast = jax.jit(f)',
      ' for x in batches:',
      '-    y = jax.jit(lambda x: f(x))(x)',
      '+    y = fast(x)',
    ],
  },
  'benchmark-off': {
    answers: forFinding('compiling', (it) => it.cause === 'cudnn' && it.isSearching),
    sample: ['-torch.backends.cudnn.benchmark = True', ' y = model(x)'],
  },
  'freeze-gc': {
    answers: forFinding('slow-tail', (it) => it.under === 'gc'),
    sample: [' model = build()', '+gc.freeze()'],
  },
  'find-stall': {
    answers: forFinding('slow-tail', (it) => !it.under),
    sample: [
      '+with torch.profiler.profile() as run:',
      '     for x in batches:',
      '         y = model(x)',
      '+run.export_chrome_trace("trace.json")',
    ],
  },
} satisfies Record<string, CureDefinition>;
