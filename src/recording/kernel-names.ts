// Makes a short name, such as "matmul", from a kernel's symbol. The probe's kernel_names.py has the same rules, and
// a test checks that the two agree.

/** The first family whose pattern matches the symbol, in lower case, names the kernel. */
const FAMILIES: [name: string, pattern: RegExp][] = [
  ['NCCL', /^nccl/],
  ['attention', /flash|fmha|attention|sdpa/],
  ['layout change', /nchwtonhwc|nhwctonchw/],
  ['conv backward', /dgrad|wgrad/],
  ['conv', /fprop|convol|conv(?!ert)|winograd|_[a-z]\d*cudnn_/],
  ['matmul', /gemm|gemv|nvjet|splitkreduce|matmul/],
  ['batch norm', /\bbn_|batch_?norm/],
  ['layer norm', /layer_?norm|gammabeta/],
  ['softmax', /softmax/],
  ['pooling', /pool/],
  ['foreach update', /multi_tensor_apply/],
  ['ReLU or clamp', /clamp/],
  ['concat', /catarray/],
];

export const isKernelFamily = (name: string): boolean => FAMILIES.some(([family]) => family === name);

/** Words of a symbol that say nothing about what the kernel does. */
const FILLER_WORD = new RegExp(
  '^(void|kernel|impl|cuda|cudafunctor|cudakernel|functor|gpu|elementwise|vectorized|unrolled|nocast|direct|' +
    'anonymous|namespace|[ab]?unary|binary|reduce|ops?|func|wrapper|t|on|self|other|triton|poi|red|per|tem|bool|' +
    'float|double|half|bfloat16|int|long|unsigned|char|true|false|ul|enable|if|type|\\d*)$',
);

/** A path may hold spaces and brackets, so the match runs to the last slash, and on to the next closing bracket. */
const PATH = /(?:(?<=lambda at )|(?<![^\s(<])[^\s(<]*[/\\])(?:.*[/\\])?[^)>]*/gs;

/** Matches each identifier of a symbol, except the namespaces. */
const IDENTIFIER = /\b\w+\b(?!::)/g;
const MAX_WORDS = 4;
const MAX_LENGTH = 40;

/** The symbol of a lambda can hold the path of its source file, as in "run<(lambda at /home/me/a.cu:5)>". */
export function removePaths(symbol: string): string {
  // PATH is slow on a long symbol, so it runs only where it can match.
  return /[/\\]|lambda at /.test(symbol) ? symbol.replace(PATH, '') : symbol;
}

/** "gatherTopK_kernel" gives "gather", "top" and "k". */
function listMeaningfulWords(identifier: string): string[] {
  const snakeCase = identifier.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  return snakeCase.split('_').filter((word) => !FILLER_WORD.test(word));
}

/** Says what a kernel does, from a symbol that may run to thousands of characters of C++. */
export function nameKernel(written: string): string {
  const symbol = removePaths(written);
  const lowerCase = symbol.toLowerCase();
  // A Triton kernel's name lists all the operators that it fuses, so no one family describes it.
  const family = !symbol.startsWith('triton_') && FAMILIES.find(([, pattern]) => pattern.test(lowerCase));
  if (family) return family[0];
  for (const [identifier] of symbol.matchAll(IDENTIFIER)) {
    const words = listMeaningfulWords(identifier);
    if (words.length > 0) return words.slice(0, MAX_WORDS).join(' ').slice(0, MAX_LENGTH);
  }
  return 'kernel';
}
