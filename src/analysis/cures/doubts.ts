// Defines the cures for what makes the times doubtful.
import { type CureDefinition, forFinding } from './definition';
import { isTorchCall } from './prerequisites';
import type { DoubtCureCode } from './types';

export const DOUBT_CURES: Record<DoubtCureCode, CureDefinition> = {
  'measure-again': {
    appliesTo: forFinding('inconsistent-clocks'),
    sample: [' y = model(x)', '+torch.cuda.synchronize()', ' t1 = time.perf_counter()'],
  },
  'move-to-gpu': {
    appliesTo: forFinding('no-gpu-work', (_, facts) => isTorchCall(facts)),
    sample: ['-y = model(x)', '+model.cuda()', '+y = model(x.cuda())'],
  },
  'wait-stream': {
    appliesTo: forFinding('missed-work', (finding) => !finding.library),
    sample: [
      '+s.wait_stream(torch.cuda.current_stream())',
      ' with torch.cuda.stream(s):',
      '     y = model(x)',
      '+torch.cuda.current_stream().wait_stream(s)',
    ],
  },
  'block-until-ready': {
    appliesTo: forFinding('missed-work', (finding) => finding.library?.startsWith('jax')),
    sample: [' y = f(x)', '+jax.block_until_ready(y)'],
  },
  'find-race': {
    appliesTo: forFinding('output-differs'),
    sample: [' y = model(x)', '+torch.testing.assert_close(y, model(x))'],
  },
  'check-inputs': {
    appliesTo: forFinding('not-finite', (finding) => finding.holds === 'nan'),
    sample: ['+assert x.isfinite().all()', ' y = model(x)'],
  },
  'unset-launch-blocking': {
    appliesTo: forFinding('launch-blocking'),
    sample: ['-CUDA_LAUNCH_BLOCKING=1 python run.py', '+python run.py'],
  },
  'free-gpu': {
    appliesTo: forFinding('shared-gpu'),
    sample: ['+nvidia-smi'],
  },
  'no-profiler': {
    appliesTo: forFinding('profiled', (finding) => !finding.isTrace),
    sample: ['-nsys profile python run.py', '+python run.py'],
  },
  'warm-up': {
    appliesTo: forFinding('cold-start', (finding) => finding.isAllCold),
    sample: ['+for _ in range(3): model(x)', ' with torch.profiler.profile():', '     y = model(x)'],
  },
  'dynamic-shapes': {
    appliesTo: forFinding('compiling', (finding) => finding.cause === 'dynamo'),
    sample: [
      '-fast = torch.compile(model)',
      '+# {ifSizeChanges}',
      '+fast = torch.compile(model, dynamic=True)',
      ' y = fast(x)',
    ],
  },
  'bucket-key': {
    appliesTo: forFinding('compiling', (finding) => finding.cause === 'triton' && finding.isSearching),
    sample: [
      '-@triton.autotune(configs, key=["n"])',
      '+# bucket = triton.next_power_of_2(n)',
      '+@triton.autotune(configs, key=["bucket"])',
      ' @triton.jit',
    ],
  },
  'jit-once': {
    appliesTo: forFinding('compiling', (finding) => finding.jitsAnew),
    sample: [
      '+fast = jax.jit(f)',
      ' for x in batches:',
      '-    y = jax.jit(lambda x: f(x))(x)',
      '+    y = fast(x)',
    ],
  },
  'benchmark-off': {
    appliesTo: forFinding('compiling', (finding) => finding.cause === 'cudnn' && finding.isSearching),
    sample: ['-torch.backends.cudnn.benchmark = True', ' y = model(x)'],
  },
  'freeze-gc': {
    appliesTo: forFinding('slow-tail', (finding) => finding.under === 'gc'),
    sample: [' model = build()', '+gc.freeze()'],
  },
  'find-stall': {
    appliesTo: forFinding('slow-tail', (finding) => !finding.under),
    sample: [
      '+with torch.profiler.profile() as run:',
      '     for x in batches:',
      '         y = model(x)',
      '+run.export_chrome_trace("trace.json")',
    ],
  },
};
