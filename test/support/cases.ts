import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { reduceTraceToStep } from '../../src/recording/trace/saved-step';
import { embedPicture } from '../../src/parts/picture/picture';

export const fixturePath = (name: string) => `test/fixtures/measurements/${name}.json`;
export const fixture = (name: string) => JSON.parse(readFileSync(fixturePath(name), 'utf8'));

export const recordedCall = (name: string) =>
  JSON.parse(readFileSync(`test/fixtures/calls/${name}.json`, 'utf8'));

const exampleChannel = JSON.parse(readFileSync('examples/channel.json', 'utf8'));

/** With its logo inline, as a render has it. */
export const EXAMPLE_CHANNEL = {
  ...exampleChannel,
  logo: embedPicture(readFileSync(`public/${exampleChannel.logo}`), exampleChannel.logo),
};

export const DEFAULT_PROPS = {
  locale: 'ru',
  channel: '@fminxyz',
  code: 'model(x)',
  slowdown: 1,
  holdSeconds: 0,
  silentAudio: false,
} as const;

/** A made-up measurement whose medians are the given times. */
export function timed(
  submit: number,
  event: number,
  wall: number,
  { count = 21, spread = 0.01, ...rest }: any = {},
) {
  const around = (ms: number) =>
    Array.from(
      { length: count },
      (_, run) => ms * (1 + (run === 0 ? 0 : run % 2 ? spread : -spread) * ((run % 7) / 7)),
    );
  return {
    ...fixture('linear'),
    samples: { submitMs: around(submit), eventMs: around(event), wallMs: around(wall) },
    ...rest,
  };
}

const range = (ms: number) => ({ min_ms: ms * 0.98, median_ms: ms, p95_ms: ms * 1.03, max_ms: ms * 1.07 });

export const SUMMARY = {
  results: [12.5, 43.5].map((ms, index) => ({
    width: 1920 * (index + 1),
    height: 1080 * (index + 1),
    samples: 50,
    cuda_event_span: range(ms),
    wall_completion: range(ms + 0.02),
    host_submit: range(0.06),
  })),
};

const LONG_NAME = 'Очень длинное имя WWW '.repeat(9).slice(0, 188) + ' batch, fp32';
const MARKUP = `<b>"A" & 'B'</b>`;
const kernels = (count: number, sumMs: number) => ({ kernels: { count, sumMs } });

const REAL = [
  'linear',
  'resnet50-b256',
  'long',
  'resnet50-b1',
  'hidden-sync',
  'launch-blocking',
  'side-stream',
  'tiny',
];

/** Recordings with a timeline, by what they show. */
export const CALLS = {
  'a plain call': 'linear',
  'a queue': 'resnet50-b256',
  'small launches': 'resnet50-b1',
  'CPU work first': 'prepare-then-run',
  'a sync inside': 'sync-midway',
  'a side stream': 'side-stream',
  'two joined streams': 'joined-stream',
  'a blocking copy': 'pageable-readback',
  'a pinned copy': 'pinned-upload',
  'left on the CPU': 'left-on-cpu',
  'a short kernel': 'tiny',
  'a slow tail': 'gc-pauses',
  'a training step': 'training',
  'a scaled training step': 'amp-training',
  'autograd on': 'forgot-no-grad',
  'a full queue': 'full-queue',
};

const pair = (path: string) =>
  Object.fromEntries(
    Object.entries({ timings: '', versus: '.versus' }).map(([prop, tag]) => [
      prop,
      JSON.parse(readFileSync(`${path}${tag}.json`, 'utf8')),
    ]),
  );
const swapped = ({ timings, versus }: any) => ({ timings: versus, versus: timings });
const GRAPH = pair('examples/cuda_graph');
const withOutputs = (side: any, outputs: object) => ({ ...side, pair: { ...side.pair, outputs } });
const onGpu = (name: string, measurement: any) => ({ ...measurement, device: { name } });
const recorded = (name: string) => JSON.parse(readFileSync(`test/fixtures/recorded/${name}.json`, 'utf8'));

/** Props of the comparison film by case. */
export const PAIRS: Record<string, any> = {
  'a CUDA graph': GRAPH,
  'a slowdown': swapped(GRAPH),
  'the same code': pair('test/fixtures/pairs/same-code'),
  'two percent': pair('test/fixtures/pairs/two-percent'),
  'another output': {
    ...GRAPH,
    timings: withOutputs(GRAPH.timings, { sameShape: true, absolute: 3, relative: 0.5 }),
  },
  'old files': { timings: fixture('resnet50-eager-1'), versus: fixture('resnet50-graph') },
  'two processes': { timings: fixture('resnet50-eager-1'), versus: fixture('resnet50-eager-2') },
  'two GPUs': { timings: recorded('default'), versus: recordedCall('linear') },
  'two GPUs, paced by the CPU': {
    timings: onGpu('NVIDIA A100', fixture('resnet50-eager-1')),
    versus: fixture('resnet50-eager-2'),
  },
  'unlike work': { timings: recordedCall('resnet50-b256'), versus: recordedCall('joined-stream') },
  'a shared GPU': { timings: recorded('shared-gpu'), versus: recorded('side-stream') },
  summaries: {
    timings: { results: [SUMMARY.results[1]] },
    versus: { results: [SUMMARY.results[0]] },
    gpuName: 'RTX 4090',
  },
  'contradictory clocks': { timings: timed(0.05, 40, 0.06), versus: fixture('linear') },
};

/** A made-up trial of a cure that gives this speed-up. */
export const trial = (name: string, speedup: number, more: object = {}) => {
  const times = { beforeMs: Array(12).fill(10), afterMs: Array(12).fill(10 / speedup) };
  return { cures: [name], name, ...times, outputs: { sameShape: true, relative: 0 }, ...more };
};

const GRAPH_LINES = [
  'call()  # Warm up.',
  'graph = torch.cuda.CUDAGraph()',
  'with torch.cuda.graph(graph):',
  '    result = call()',
];

const TRIALS = [
  trial('tf32', 1.01),
  trial('graph', 4.9, { name: 'CUDA graph', lines: GRAPH_LINES, setupSeconds: 21.4, again: trial('', 4.4) }),
  trial('bf16', 0.5),
  trial('channels_last + torch.compile', 9, { outputs: { sameShape: true, relative: 0.4 } }),
  trial('no-grad', 1, { skipped: 'already' }),
  trial('compile', 1, { failed: 'RuntimeError' }),
  trial('channels-last', 1.3),
];

const model = (name: string) => JSON.parse(readFileSync(`test/fixtures/models/${name}.json`, 'utf8'));
const profileOf = (name: string) => ({ film: 'profile', timings: model(name) });
const trace = (name: string) =>
  JSON.parse(gunzipSync(readFileSync(`test/fixtures/traces/${name}.json.gz`)).toString());
const seriesOf = (...paths: string[]) => ({
  timings: {},
  series: paths.map((it) => JSON.parse(readFileSync(`${it}.json`, 'utf8'))),
});

/** Props by case, for the films whose acts and length follow their input. */
export const FILMS: Record<string, any> = {
  'every kind of trial': { ...GRAPH, timings: { ...GRAPH.timings, trials: TRIALS } },
  'a tuned BERT': pair('examples/tuned'),
  'an added card': { ...pair('examples/tuned'), cards: [{ title: 'bf16', text: '{change}', after: 'why' }] },
  'eager attention': profileOf('llama_eager_attention'),
  'a tutorial step': profileOf('tutorial_step'),
  'a starved loader': profileOf('starved_loader'),
  'a generating Llama': profileOf('llama_generate'),
  'a loop of waits': profileOf('scheduler_lookup'),
  'a Python loop': profileOf('../lines/confusion_loop'),
  'a loop that waits': profileOf('../lines/handwritten_nms'),
  'a hidden loop': profileOf('../lines/builtin_sum'),
  'tensors on the CPU': profileOf('../lines/grid_on_cpu'),
  'tiny products': profileOf('../lines/tiny_matmuls'),
  'a healthy step': profileOf('../lines/healthy_autoencoder'),
  "a script's loop": profileOf('../scripts/trainer'),
  "the author's cure": {
    ...profileOf('../lines/handwritten_nms'),
    codeChange: { before: 'kept = suppress(boxes, scores, 0.5)', after: 'kept = nms(boxes, scores, 0.5)' },
  },
  recompiling: profileOf('triton_recompile'),
  'an odd size': profileOf('odd_vocab'),
  'far from the limit': profileOf('../everyday/conv3d_patches'),
  'a costly layer': { ...profileOf('../everyday/all_logits'), acts: ['layers', 'limit'] },
  'a chain of passes': profileOf('../everyday/recompile_limit'),
  'double precision': profileOf('../everyday/spectrogram_features'),
  'convolutions in fp64': profileOf('../cases/doubles_from_numpy'),
  checkpointing: profileOf('../everyday/checkpointing_on'),
  'uploaded weights': profileOf('../everyday/offloaded_weights'),
  'a trace': { timings: reduceTraceToStep(trace('tutorial-step'), 'trace') },
  'three variants': seriesOf(
    ...['by_hand', 'flash', 'cudnn', 'flash.versus'].map((it) => `examples/attention.${it}`),
  ),
  'a sweep': seriesOf(
    ...[1, 8, 32, 64, 128, 256, 512].map((it) => `test/fixtures/sweep/resnet50-batch.${it}`),
  ),
  'a sweep of times': seriesOf(...[1024, 2048, 4096].map((it) => `test/fixtures/recorded/sweep.${it}`)),
  TF32: swapped(pair('test/fixtures/pairs/tf32')),
  "the author's change": {
    ...pair('test/fixtures/pairs/odd-vocab'),
    versusName: 'padded',
    codeChange: {
      before: 'head = nn.Linear(768, 50257)\nlogits = head(x)',
      after:
        'head = nn.Linear(768, 50304, bias=False, device="cuda", dtype=torch.bfloat16)\nlogits = head(x)',
    },
  },
};

/** Props by case: the recordings with a timeline, those without, then the edges of what a measurement can be. */
export const CASES: Record<string, any> = {
  ...Object.fromEntries(Object.entries(CALLS).map(([name, file]) => [name, { timings: recordedCall(file) }])),
  ...Object.fromEntries(REAL.map((name) => [name, { timings: fixture(name) }])),
  'many launches': { timings: { ...fixture('resnet50-b1'), ...kernels(218, 0.828) } },
  'hidden sync with kernels': {
    timings: { ...fixture('hidden-sync'), kernels: { count: 3, sumMs: 21.4, waitMs: 20.9 } },
  },
  'timers differ': { timings: timed(0.0812, 0.104, 0.178, kernels(2, 0.045)) },
  'CPU work with kernels': { timings: timed(30.4, 51.8, 51.82, kernels(1, 21.5)) },
  'held and missed': { timings: timed(100, 1, 100.1) },
  'events beyond the wall time': { timings: timed(0.05, 40, 0.06) },
  'ratio below one': { timings: timed(123, 0.456, 0.5) },
  'ratio of one and a half': { timings: timed(10, 15, 15.02) },
  'ratio of two': { timings: timed(0.0555, 0.112, 0.25) },
  'ratio of a million': { timings: timed(0.0123, 12345, 12345.1) },
  'one microsecond': { timings: timed(0.0005, 0.001, 0.008, kernels(1, 0.0004)) },
  'minutes, first call no slower': { timings: timed(0.0456, 185000, 185000.1, { firstCallMs: 184000 }) },
  'a little missed work': { timings: timed(0.05, 43.5, 43.8) },
  'submit of zero, one sample': { timings: timed(0, 5, 5.01, { count: 1, firstCallMs: undefined }) },
  'all zero': { timings: timed(0, 0, 0, { firstCallMs: 0 }) },
  '100,000 samples': { timings: timed(0.02, 0.9996, 1.02, { count: 100_000, spread: 0.9 }) },
  'long names, driver, every caveat': {
    timings: timed(0.06, 43.5, 43.52, {
      count: 3,
      source: 'driver',
      device: { name: LONG_NAME },
      workload: { name: LONG_NAME },
      conditions: { profiled: true, otherProcesses: 2 },
      output: { check: 'differs' },
    }),
    channel: `@${'w'.repeat(199)}`,
    code: `model(${'tensor, '.repeat(24)})`,
  },
  markup: {
    timings: timed(0.06, 43.5, 43.52, { device: { name: MARKUP }, workload: { name: MARKUP } }),
    channel: MARKUP,
    code: 'f(a < b, "&")',
  },
  summary: { timings: SUMMARY, entry: 2, gpuName: 'RTX 4090' },
};

export const propsOf = (name: string, more: object = {}) => ({
  ...DEFAULT_PROPS,
  ...(CASES[name] ?? PAIRS[name] ?? FILMS[name]),
  ...more,
});
