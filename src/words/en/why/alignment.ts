// The English texts of the act "why" about matrix sizes that are not aligned.
export const alignment = {
  title: 'Why the matmul is slow',
  headline: 'The rows slip off the grid',
  detail: 'The fast kernel reads 8 numbers at once',
  post: 'A matrix’s rows lie end to end in memory, and the fast kernel reads them 8 numbers at a time, on a fixed grid. Rows whose length is not a multiple of 8 slip off it, so a slow kernel runs; zeros at the end of each row put them back.',
  labels: {
    row: 'unaligned row length',
    paddedRow: 'pad to a multiple of 8',
    rowOf: 'rows of {value}',
    zeros: 'zeros',
    step: '8 numbers',
    indivisible: 'not a multiple of 8: {value}',
    slow: 'slow kernel',
    fast: 'fast kernel',
    atMost: 'up to ≈{value}',
    schematic: 'schematic',
  },
};
