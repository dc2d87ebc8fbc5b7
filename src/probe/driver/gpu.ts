// Wraps one CUDA device: its context, memory, events and kernels, all of which are released when it is closed.
import koffi from 'koffi';
import { ExpectedError } from '../../common/errors';
import { type Cuda, loadCuda, NOT_READY } from './cuda';
import { readOutParameter, readOutString } from './native';

const DEFAULT_STREAM = null;
/** The codes of CUdevice_attribute that are read here. */
const ATTRIBUTES = { l2CacheSize: 38, capabilityMajor: 75, capabilityMinor: 76 };

export interface Kernel {
  ptx: string;
  name: string;
  grid: [number, number];
  block: [number, number];
  /** The kernel's arguments, each of which must be 64 bits wide. */
  parameters: bigint[];
}

/** Use `withGpu` to get one, so that it is always closed. */
export class Gpu {
  private readonly releases: (() => void)[] = [];
  private device: unknown;

  constructor(readonly cuda: Cuda) {}

  open(index: number): void {
    const { cuda } = this;
    cuda.cuInit(0);
    const count = Number(readOutParameter((slot) => cuda.cuDeviceGetCount(slot)));
    const devices = Array.from({ length: count }, (_, ordinal) =>
      readOutParameter((slot) => cuda.cuDeviceGet(slot, ordinal)),
    );
    if (index >= count) {
      const present = devices.map((device, ordinal) => `${ordinal} (${this.readDeviceName(device)})`);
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

  /** Releases every resource, the newest first, and returns the errors that this raised. */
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
    return this.readDeviceName(this.device);
  }

  /** NVML finds the device by this id, because it numbers the devices in another order than CUDA does. */
  get uuid(): string {
    const bytes = Buffer.alloc(16);
    this.cuda.cuDeviceGetUuid(bytes, this.device);
    return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  /** The newest version of CUDA that the driver supports. */
  get cudaVersion(): string {
    const version = Number(readOutParameter((slot) => this.cuda.cuDriverGetVersion(slot)));
    return `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
  }

  /** The size of the L2 cache. */
  get cacheBytes(): number {
    return this.readAttribute(ATTRIBUTES.l2CacheSize);
  }

  /** The compute capability, such as 9.0. */
  get capability(): string {
    return `${this.readAttribute(ATTRIBUTES.capabilityMajor)}.${this.readAttribute(ATTRIBUTES.capabilityMinor)}`;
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
    // The driver takes pointers to the arguments, so they are kept outside the JavaScript heap, where
    // nothing moves them.
    const values = this.acquire((slot) => slot.fill(koffi.alloc('uint64_t', parameters.length)), koffi.free);
    koffi.encode(values, 'uint64_t', parameters, parameters.length);
    const pointers = BigUint64Array.from(parameters, (_, index) => koffi.address(values) + BigInt(8 * index));
    const launchArguments = [kernel, ...grid, 1, ...block, 1, 0, DEFAULT_STREAM, pointers, null];
    return () => void cuda.cuLaunchKernel(...launchArguments);
  }

  private readAttribute(code: number): number {
    return Number(readOutParameter((slot) => this.cuda.cuDeviceGetAttribute(slot, code, this.device)));
  }

  private readDeviceName(device: unknown): string {
    return readOutString((buffer, length) => this.cuda.cuDeviceGetName(buffer, length, device));
  }

  /** Creates a resource through an output parameter, and remembers how `close` is to release it. */
  private acquire(create: (slot: unknown[]) => void, release: (resource: unknown) => void): unknown {
    const resource = readOutParameter(create);
    this.releases.push(() => release(resource));
    return resource;
  }
}

/** Opens the device with this index, runs `work` on it, and closes it again. */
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
