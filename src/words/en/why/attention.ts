// The English texts of the act "why" about attention that writes out its whole matrix of scores.
export const attention = {
  title: 'Why attention is costly',
  headline: 'The whole matrix is stored',
  detail: 'PyTorch’s SDPA keeps one tile at a time',
  post: 'Attention scores every token against every other. The slow code writes that whole matrix to GPU memory and reads it back. scaled_dot_product_attention (FlashAttention, cuDNN) computes it tile by tile, and never stores it whole.',
  labels: {
    whole: 'All at once',
    tiled: 'Tile by tile',
    matrices: '× {value}',
    batchAndHeads: 'batch and heads',
    copies: '{value} copies at once',
    dropped: 'use it, drop it',
    memory: 'in GPU memory',
    callMemory: 'memory per call',
    everything: 'all of it',
    allStored: 'stores the matrix',
    tileStored: 'never stores it',
    nothing: 'no matrix',
    schematic: 'schematic',
  },
};
