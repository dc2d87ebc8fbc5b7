// Plain names for kernels. The Python probe has the same rules, and a test checks that the two agree.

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

const FILLER_WORD = new RegExp(
  '^(void|kernel|impl|cuda|cudafunctor|cudakernel|functor|gpu|elementwise|vectorized|unrolled|nocast|direct|' +
    'anonymous|namespace|[ab]?unary|binary|reduce|ops?|func|wrapper|t|on|self|other|triton|poi|red|per|tem|bool|' +
    'float|double|half|bfloat16|int|long|unsigned|char|true|false|ul|enable|if|type|\\d*)$',
);

/** A path may hold spaces and brackets, so this runs to the last slash, and on to the next closing bracket. */
const PATH = /(?:(?<=lambda at )|(?<![^\s(<])[^\s(<]*[/\\])(?:.*[/\\])?[^)>]*/gs;

/** A lambda's symbol can hold the path of its source file. */
export const removePaths = (name: string): string =>
  /[/\\]|lambda at /.test(name) ? name.replace(PATH, '') : name;

/** What a kernel does, from a symbol that may run to thousands of characters of C++. */
export function nameKernel(written: string): string {
  const symbol = removePaths(written);
  const lowerCase = symbol.toLowerCase();
  // Triton's names list all that they fuse.
  const family = !symbol.startsWith('triton_') && FAMILIES.find(([, pattern]) => pattern.test(lowerCase));
  if (family) return family[0];
  for (const [identifier] of symbol.matchAll(/\b\w+\b(?!::)/g)) {
    const words = identifier
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .split('_');
    const telling = words.filter((word) => !FILLER_WORD.test(word));
    if (telling.length > 0) return telling.slice(0, 4).join(' ').slice(0, 40);
  }
  return 'kernel';
}
