// The cures of --tune as plain code, for where a trial's own lines cannot be shown. '{name}' is a comment.

/** The lines that run once. Compiling gives `fast`, so that `model` keeps the keys of its checkpoints. */
const SET_UP: Record<string, string[]> = {
  'channels-last': ['model.to(memory_format=torch.channels_last)'],
  tf32: ['torch.set_float32_matmul_precision("high")'],
  compile: ['fast = torch.compile(model)'],
  'reduce-overhead': ['fast = torch.compile(', '    model, mode="reduce-overhead")'],
  graph: ['fast = torch.compile(', '    model, backend="cudagraphs")'],
};

const CONTEXTS: Record<string, string> = {
  'no-grad': 'torch.no_grad()',
  bf16: 'torch.autocast("cuda", torch.bfloat16)',
  fp16: 'torch.autocast("cuda", torch.float16)',
};

export const SAMPLED_CURES = [...Object.keys(SET_UP), ...Object.keys(CONTEXTS)];

/** What `y = model(x)` becomes. Empty if any cure is unknown, since half of a change would mislead. */
export function buildTunedSample(tried: string[], trains: boolean): string[] {
  if (tried.length === 0 || !tried.every((it) => SAMPLED_CURES.includes(it))) return [];
  // PyTorch has the graph and the compiler together as one mode.
  const cures = tried.includes('graph') && tried.includes('compile') ? ['reduce-overhead'] : tried;
  const has = (...names: string[]) => names.some((it) => cures.includes(it));
  const replays = has('graph', 'reduce-overhead');
  // A replay overwrites the gradients that a training loop accumulates, though an older --tune tried it there.
  if (replays && trains) return [];
  // No graph is replayed while an earlier result waits for its backward pass.
  const isChosen = (name: string) => has(name) || (replays && name === 'no-grad');
  const chosen = <Value>(table: Record<string, Value>) =>
    Object.entries(table).flatMap(([name, value]) => (isChosen(name) ? [value] : []));
  const contexts = chosen(CONTEXTS);
  const callee = replays || has('compile') ? 'fast' : 'model';
  // The caller gets a tensor of its own, in the type and the layout that it had before.
  const ending = [
    replays ? '.clone()' : '',
    has('bf16', 'fp16') ? '.float()' : '',
    has('channels-last') ? '.contiguous()' : '',
  ].join('');
  const block = [...contexts.map((it) => `with ${it}:`), `y = ${callee}(x)${ending}`];
  return [
    ...chosen(SET_UP).flat(),
    ...(replays ? ['# {overwritten}'] : []),
    ...block.map((line, depth) => '    '.repeat(depth) + line),
    ...(trains && (contexts.length > 0 || callee === 'fast') ? ['# {forwardOnly}'] : []),
    ...(trains && has('fp16') ? ['# {needsScaler}'] : []),
  ];
}
