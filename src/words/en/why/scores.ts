export const scores = {
  title: 'Why attention is costly',
  headline: 'The whole matrix is stored',
  detail: 'FlashAttention keeps one tile at a time',
  curedDetail: 'The fast version never stores it whole',
  post: 'Attention scores every token against every other, and here that whole matrix is written to GPU memory and read back. FlashAttention computes it tile by tile, and never stores it whole.',
  labels: {
    whole: 'All at once',
    tiled: 'Tile by tile',
    matrices: '{value} of these stored',
    dropped: 'use it, drop it',
    memory: 'in GPU memory',
    callMemory: 'memory per call',
    everything: 'all of it',
    nothing: 'no matrix',
    schematic: 'schematic',
  },
};
