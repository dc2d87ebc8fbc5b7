// Generates the inputs of the built-in matmul, and checks the GPU's product on the CPU.

/**
 * Generates whole numbers from -8 to 7, the same on every machine. Their products add up exactly in fp32, in
 * any order.
 */
export function generateSeededIntegers(length: number, seed: number): Float32Array {
  const values = new Float32Array(length);
  let state = seed;
  for (let index = 0; index < length; index++) {
    // This is a linear congruential generator, whose top four bits are the value.
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    values[index] = state >> 28;
  }
  return values;
}

function multiplyByVector(matrix: Float32Array, vector: Float64Array): Float64Array {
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
 * Whether C = A B, by Freivalds' check that C v = A (B v) for a vector v. That takes n² steps, where the product
 * itself would take the CPU n³. No element of v is zero and the sums are exact, so any one wrong element of C shows.
 */
export function isProduct(c: Float32Array, a: Float32Array, b: Float32Array, size: number): boolean {
  const weights = Float64Array.from({ length: size }, (_, index) => 1 + ((index * 7919) % 1021));
  const expected = multiplyByVector(a, multiplyByVector(b, weights));
  return multiplyByVector(c, weights).every((value, row) => value === expected[row]);
}
