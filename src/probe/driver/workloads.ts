// The two built-in workloads: a naive matrix multiplication, and a kernel that spins for a given time.
import { createHash } from 'node:crypto';
import { ExpectedError } from '../../common/errors';
import type { Measurement } from '../../recording/schema/measurement';
import type { Gpu } from './gpu';
import { isProduct, generateSeededIntegers } from './matrices';
import { MATMUL_PTX, SPIN_PTX } from './ptx';

const BLOCK_SIDE = 16;
/** The bit pattern of NaN in fp32. */
const NAN_BITS = 0x7fc00000;

export interface Workload {
  /** What the measurement's file says about the workload. */
  facts: Measurement['workload'];
  launch: () => void;
  /** How long the preparation took. */
  phases: Measurement['phases'];
  /** A kernel that writes nothing has no output. Call these two functions only while the GPU is idle. */
  output?: {
    /**
     * Checks the output on the CPU and returns its hash. It then fills the output with NaN, which later
     * calls must overwrite.
     */
    takeReference: () => string;
    readBack: () => { sha256: string; readbackMs: number };
  };
}

function computeSha256(...parts: (string | Float32Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

function measureMs(work: () => void): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

export function prepareMatmul(gpu: Gpu, size = 2048): Workload {
  const { cuda } = gpu;
  const started = performance.now();
  const length = size * size;
  const allocate = () => gpu.allocate(length * Float32Array.BYTES_PER_ELEMENT);
  const onGpu = { a: allocate(), b: allocate(), c: allocate() };
  const [a, b, c] = [
    generateSeededIntegers(length, 1),
    generateSeededIntegers(length, 2),
    new Float32Array(length),
  ];
  const blocks = Math.ceil(size / BLOCK_SIDE);
  const launch = gpu.prepare({
    ptx: MATMUL_PTX,
    name: 'matmul',
    grid: [blocks, blocks],
    block: [BLOCK_SIDE, BLOCK_SIDE],
    parameters: [onGpu.a, onGpu.b, onGpu.c, BigInt(size)],
  });
  const setupMs = performance.now() - started;
  const uploadMs = measureMs(() => {
    cuda.cuMemcpyHtoD_v2(onGpu.a, a, a.byteLength);
    cuda.cuMemcpyHtoD_v2(onGpu.b, b, b.byteLength);
    cuda.cuCtxSynchronize();
  });

  function readBack() {
    const readbackMs = measureMs(() => cuda.cuMemcpyDtoH_v2(c, onGpu.c, c.byteLength));
    return { sha256: computeSha256(c), readbackMs };
  }

  function takeReference(): string {
    const reference = readBack().sha256;
    if (!isProduct(c, a, b, size)) {
      throw new ExpectedError(
        "The GPU's matrix product differs from the CPU's, so it was not timed. Check the card and its driver.",
      );
    }
    cuda.cuMemsetD32_v2(onGpu.c, NAN_BITS, length);
    return reference;
  }

  const facts = {
    name: `Naive matmul ${size}, fp32`,
    size,
    flops: 2 * size ** 3,
    fingerprint: computeSha256(MATMUL_PTX, String(size)),
    inputFingerprint: computeSha256(a, b),
  };
  return { facts, launch, phases: { setupMs, uploadMs }, output: { takeReference, readBack } };
}

export function prepareSpin(gpu: Gpu, ms = 10): Workload {
  const started = performance.now();
  const nanoseconds = BigInt(Math.round(ms * 1e6));
  const launch = gpu.prepare({
    ptx: SPIN_PTX,
    name: 'spin',
    grid: [1, 1],
    block: [1, 1],
    parameters: [nanoseconds],
  });
  const phases = { setupMs: performance.now() - started };
  const facts = {
    name: `Spin of ${ms} ms`,
    size: ms,
    fingerprint: computeSha256(SPIN_PTX, String(nanoseconds)),
    inputFingerprint: computeSha256(String(nanoseconds)),
  };
  return { facts, launch, phases };
}
