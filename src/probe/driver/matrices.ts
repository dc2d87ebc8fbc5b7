/** Whole numbers from -8 to 7, the same on every machine. Their products add up exactly in fp32, in any order. */
export function generateSeededIntegers(length: number, seed: number): Float32Array {
  const values = new Float32Array(length);
  let state = seed;
  for (let index = 0; index < length; index++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    values[index] = state >> 28;
  }
  return values;
}

function times(matrix: Float32Array, vector: Float64Array): Float64Array {
  return vector.map((_, row) => {
    const start = row * vector.length;
    let sum = 0;
    for (let column = 0; column < vector.length; column++) {
      sum += (matrix[start + column] ?? NaN) * (vector[column] ?? NaN);
    }
    return sum;
  });
}

/**
 * Freivalds' check: C v = A (B v). It reads every element of C in n² steps, where the product itself
 * would take the CPU n³. No weight in v is zero and the sums are exact, so any one wrong element shows.
 */
export function isProduct(c: Float32Array, a: Float32Array, b: Float32Array, size: number): boolean {
  const weights = Float64Array.from({ length: size }, (_, index) => 1 + ((index * 7919) % 1021));
  const expected = times(a, times(b, weights));
  return times(c, weights).every((value, row) => value === expected[row]);
}
