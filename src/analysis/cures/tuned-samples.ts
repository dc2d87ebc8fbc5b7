// Writes the cures of --tune as plain sample code, for a film that cannot show the lines that a trial really ran.
// As in the samples of other cures, `{name}` stands for a comment from the words.
import { TUNED_CURES, type TunedCure } from '../../recording/schema/trials';

/** A cure is either some lines that run once, or a context manager around the call. */
type TunedSample = { setUp: string[]; context?: never } | { context: string; setUp?: never };

/** Lines are written in this order. Compiling gives `fast`, so that `model` keeps the keys of its checkpoints. */
const SAMPLES: Record<TunedCure, TunedSample> = {
  'channels-last': { setUp: ['model.to(memory_format=torch.channels_last)'] },
  tf32: { setUp: ['torch.set_float32_matmul_precision("high")'] },
  compile: { setUp: ['fast = torch.compile(model)'] },
  'reduce-overhead': { setUp: ['fast = torch.compile(', '    model, mode="reduce-overhead")'] },
  graph: { setUp: ['fast = torch.compile(', '    model, backend="cudagraphs")'] },
  'no-grad': { context: 'torch.no_grad()' },
  bf16: { context: 'torch.autocast("cuda", torch.bfloat16)' },
  fp16: { context: 'torch.autocast("cuda", torch.float16)' },
};

export const SAMPLED_CURES = Object.keys(SAMPLES) as TunedCure[];

const isTunedCure = (name: string): name is TunedCure => TUNED_CURES.some((known) => known === name);

/** What `y = model(x)` becomes. It is empty if any cure is unknown, since half of a change would mislead. */
export function buildTunedSample(tried: string[], isTraining: boolean): string[] {
  if (tried.length === 0 || !tried.every(isTunedCure)) return [];
  // PyTorch has the graph and the compiler together as one mode.
  const isBoth = tried.includes('graph') && tried.includes('compile');
  const cures = new Set<TunedCure>(isBoth ? ['reduce-overhead'] : tried);
  const replaysGraph = cures.has('graph') || cures.has('reduce-overhead');
  // A replay overwrites the gradients that a training loop accumulates, though an older --tune tried it there.
  if (replaysGraph && isTraining) return [];
  // PyTorch replays no graph while an earlier result waits for its backward pass.
  if (replaysGraph) cures.add('no-grad');

  const samples = SAMPLED_CURES.filter((cure) => cures.has(cure)).map((cure) => SAMPLES[cure]);
  const contexts = samples.flatMap((sample) => sample.context ?? []);
  const isCompiled = replaysGraph || cures.has('compile');
  // The caller gets a tensor of its own, in the type and the layout that it had before.
  const call = [
    isCompiled ? 'y = fast(x)' : 'y = model(x)',
    replaysGraph ? '.clone()' : '',
    cures.has('bf16') || cures.has('fp16') ? '.float()' : '',
    cures.has('channels-last') ? '.contiguous()' : '',
  ].join('');
  const nestedLines = [...contexts.map((context) => `with ${context}:`), call];
  return [
    ...samples.flatMap((sample) => sample.setUp ?? []),
    ...(replaysGraph ? ['# {overwritten}'] : []),
    ...nestedLines.map((line, depth) => '    '.repeat(depth) + line),
    ...(isTraining && (contexts.length > 0 || isCompiled) ? ['# {forwardOnly}'] : []),
    ...(isTraining && cures.has('fp16') ? ['# {needsScaler}'] : []),
  ];
}
