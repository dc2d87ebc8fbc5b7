import koffi from 'koffi';
import { ExpectedError } from '../../common/errors';
import { type Cuda, loadCuda, NOT_READY } from './cuda';
import { readOutParameter, readOutString } from './native';

const DEFAULT_STREAM = null;
const L2_CACHE_SIZE = 38;
const CAPABILITY_PARTS = [75, 76];

export interface Kernel {
  ptx: string;
  name: string;
  grid: [number, number];
  block: [number, number];
  /** All are 64 bits wide. */
  parameters: bigint[];
}

/** One device, and everything taken from it. */
export class Gpu {
  private readonly releases: (() => void)[] = [];
  private device: unknown;

  constructor(readonly cuda: Cuda) {}

  open(index: number): void {
    const { cuda } = this;
    cuda.cuInit(0);
    const count = Number(readOutParameter((slot) => cuda.cuDeviceGetCount(slot)));
    const devices = Array.from({ length: count }, (_, each) =>
      readOutParameter((slot) => cuda.cuDeviceGet(slot, each)),
    );
    if (index >= count) {
      const present = devices.map((device, each) => `${each} (${this.nameOf(device)})`);
      throw new ExpectedError(
        `There is no GPU ${index}. Choose a device from: ${present.join(', ') || 'none'}.`,
      );
    }
    this.device = devices[index];
    const context = this.acquire(
      (slot) => cuda.cuDevicePrimaryCtxRetain(slot, this.device),
      () => cuda.cuDevicePrimaryCtxRelease_v2(this.device),
    );
    cuda.cuCtxSetCurrent(context);
  }

  /** Releases everything, the latest first, and returns what failed on the way. */
  close(): unknown[] {
    const failures: unknown[] = [];
    for (const release of this.releases.splice(0).reverse()) {
      try {
        release();
      } catch (error) {
        failures.push(error);
      }
    }
    return failures;
  }

  get name(): string {
    return this.nameOf(this.device);
  }

  /** How NVML knows this device: it numbers them in another order. */
  get uuid(): string {
    const bytes = Buffer.alloc(16);
    this.cuda.cuDeviceGetUuid(bytes, this.device);
    return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  /** The newest CUDA that the driver supports. */
  get cudaVersion(): string {
    const version = Number(readOutParameter((slot) => this.cuda.cuDriverGetVersion(slot)));
    return `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
  }

  get cacheBytes(): number {
    return this.attribute(L2_CACHE_SIZE);
  }

  get capability(): string {
    return CAPABILITY_PARTS.map((it) => this.attribute(it)).join('.');
  }

  allocate(bytes: number): bigint {
    return BigInt(
      this.acquire((slot) => this.cuda.cuMemAlloc_v2(slot, bytes), this.cuda.cuMemFree_v2) as number | bigint,
    );
  }

  createEvent(): unknown {
    return this.acquire((slot) => this.cuda.cuEventCreate(slot, 0), this.cuda.cuEventDestroy_v2);
  }

  record(event: unknown): void {
    this.cuda.cuEventRecord(event, DEFAULT_STREAM);
  }

  hasReached(event: unknown): boolean {
    return this.cuda.cuEventQuery(event) !== NOT_READY;
  }

  elapsedMs(start: unknown, end: unknown): number {
    return Number(readOutParameter((slot) => this.cuda.cuEventElapsedTime(slot, start, end)));
  }

  /** Loads a kernel, and returns the function that launches it. */
  prepare({ ptx, name, grid, block, parameters }: Kernel): () => void {
    const { cuda } = this;
    const module = this.acquire((slot) => cuda.cuModuleLoadData(slot, ptx), cuda.cuModuleUnload);
    const kernel = readOutParameter((slot) => cuda.cuModuleGetFunction(slot, module, name));
    // The driver wants pointers to the values, so these live outside the JavaScript heap.
    const values = this.acquire((slot) => slot.fill(koffi.alloc('uint64_t', parameters.length)), koffi.free);
    koffi.encode(values, 'uint64_t', parameters, parameters.length);
    const pointers = BigUint64Array.from(parameters, (_, index) => koffi.address(values) + BigInt(8 * index));
    const launch = [kernel, ...grid, 1, ...block, 1, 0, DEFAULT_STREAM, pointers, null];
    return () => void cuda.cuLaunchKernel(...launch);
  }

  private attribute(code: number): number {
    return Number(readOutParameter((slot) => this.cuda.cuDeviceGetAttribute(slot, code, this.device)));
  }

  private nameOf(device: unknown): string {
    return readOutString((buffer, length) => this.cuda.cuDeviceGetName(buffer, length, device));
  }

  private acquire(create: (slot: unknown[]) => void, release: (resource: unknown) => void): unknown {
    const resource = readOutParameter(create);
    this.releases.push(() => release(resource));
    return resource;
  }
}

export function withGpu<T>(index: number, work: (gpu: Gpu) => T): T {
  const gpu = new Gpu(loadCuda());
  let result: T;
  try {
    gpu.open(index);
    result = work(gpu);
  } catch (error) {
    gpu.close(); // After a fault the releases fail too, but the first error is the cause.
    throw error;
  }
  const failures = gpu.close();
  if (failures.length > 0) throw failures[0];
  return result;
}
