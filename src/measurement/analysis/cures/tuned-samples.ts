// The cures of --tune as plain code, for where a trial's own lines cannot be shown. '{name}' is a comment.

/** The lines that run once. Compiling gives `fast`, so that `model` keeps the keys of its checkpoints. */
const SET_UP: Record<string, string[]> = {
  'channels-last': ['model.to(memory_format=torch.channels_last)'],
  tf32: ['torch.set_float32_matmul_precision("high")'],
  compile: ['fast = torch.compile(model)'],
  'reduce-overhead': ['fast = torch.compile(', '    model, mode="reduce-overhead")'],
};

const CONTEXTS: Record<string, string> = {
  'no-grad': 'torch.no_grad()',
  bf16: 'torch.autocast("cuda", torch.bfloat16)',
  fp16: 'torch.autocast("cuda", torch.float16)',
};

export const SAMPLED_CURES = [...Object.keys(SET_UP), ...Object.keys(CONTEXTS), 'graph'];

const wrapping = (callee: string, context: string) =>
  `fast = ${context}(${callee})`.replace('("cuda"', '(\n    "cuda"').split('\n');

const graphing = (callee: string, ending: string) => [
  `${callee}(static := x.clone())  # {warmUp}`,
  'graph = torch.cuda.CUDAGraph()',
  'with torch.cuda.graph(graph):',
  `    out = ${callee}(static)`,
  'static.copy_(x)  # {eachInput}',
  'graph.replay()',
  `y = out${ending}`,
];

/** What `y = model(x)` becomes. Empty if any cure is unknown, since half of a change would mislead. */
export function sampleLinesOf(cures: string[], trains: boolean): string[] {
  if (cures.length === 0 || !cures.every((it) => SAMPLED_CURES.includes(it))) return [];
  const has = (...names: string[]) => names.some((it) => cures.includes(it));
  const chosen = <Value>(table: Record<string, Value>) =>
    Object.entries(table).flatMap(([name, value]) => (has(name) ? [value] : []));
  const [setUp, contexts] = [chosen(SET_UP).flat(), chosen(CONTEXTS)];
  const callee = has('compile', 'reduce-overhead') ? 'fast' : 'model';
  // The caller gets a tensor of its own, in the type and the layout that it had before.
  const ending = [
    has('graph', 'reduce-overhead') ? '.clone()' : '',
    has('bf16', 'fp16') ? '.float()' : '',
    has('channels-last') ? '.contiguous()' : '',
  ].join('');

  if (has('graph')) {
    const wrappers = contexts.flatMap((it, at) => wrapping(at === 0 ? callee : 'fast', it));
    return [...setUp, ...wrappers, ...graphing(contexts.length > 0 ? 'fast' : callee, ending)];
  }
  const block = [...contexts.map((it) => `with ${it}:`), `y = ${callee}(x)${ending}`];
  return [
    ...setUp,
    ...(has('reduce-overhead') ? ['# {overwritten}'] : []),
    ...block.map((line, depth) => '    '.repeat(depth) + line),
    ...(trains && (contexts.length > 0 || callee === 'fast') ? ['# {forwardOnly}'] : []),
    ...(trains && has('fp16') ? ['# {needsScaler}'] : []),
  ];
}
