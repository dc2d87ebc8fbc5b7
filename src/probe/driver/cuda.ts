// Binds the functions of CUDA's driver API through koffi, and turns their error codes into messages with advice.
import { ExpectedError } from '../../common/errors';
import { findFunction, loadLibrary } from './native';

/** Each function's C parameters, as koffi reads them. Handles are pointers, and device addresses are 64-bit numbers. */
const SIGNATURES = {
  cuInit: 'uint flags',
  cuDriverGetVersion: '_Out_ int *version',
  cuDeviceGetCount: '_Out_ int *count',
  cuDeviceGet: '_Out_ int *device, int index',
  cuDeviceGetName: 'void *name, int length, int device',
  cuDeviceGetAttribute: '_Out_ int *value, int attribute, int device',
  cuDeviceGetUuid: 'void *uuid, int device',
  cuDevicePrimaryCtxRetain: '_Out_ void **context, int device',
  cuDevicePrimaryCtxRelease_v2: 'int device',
  cuCtxSetCurrent: 'void *context',
  cuCtxSynchronize: '',
  cuModuleLoadData: '_Out_ void **module, const char *ptx',
  cuModuleGetFunction: '_Out_ void **kernel, void *module, const char *name',
  cuModuleUnload: 'void *module',
  cuMemAlloc_v2: '_Out_ uint64_t *address, size_t bytes',
  cuMemFree_v2: 'uint64_t address',
  cuMemcpyHtoD_v2: 'uint64_t to, void *from, size_t bytes',
  cuMemcpyDtoH_v2: 'void *to, uint64_t from, size_t bytes',
  cuMemsetD32_v2: 'uint64_t to, uint value, size_t count',
  cuLaunchKernel:
    'void *kernel, uint gridX, uint gridY, uint gridZ, uint blockX, uint blockY, uint blockZ, ' +
    'uint sharedBytes, void *stream, void *parameters, void *extra',
  cuEventCreate: '_Out_ void **event, uint flags',
  cuEventRecord: 'void *event, void *stream',
  cuEventQuery: 'void *event',
  cuEventElapsedTime: '_Out_ float *ms, void *start, void *end',
  cuEventDestroy_v2: 'void *event',
  cuProfilerStart: '',
  cuProfilerStop: '',
};

/**
 * Newer versions are used if the driver has them. They are listed by name, because some `_v2` take other
 * parameters.
 */
const NEWER_VERSIONS: Partial<Record<keyof typeof SIGNATURES, string>> = {
  cuEventElapsedTime: 'cuEventElapsedTime_v2',
};

/** What the user can do about an error, by its CUresult code. */
const ADVICE: Record<number, string> = {
  2: 'The GPU ran out of memory. Choose a smaller --size, or free the GPU (nvidia-smi lists its users).',
  34: "The CUDA library that was found is the toolkit's stub. Take its stubs folder off the library path.",
  100: 'The NVIDIA driver finds no GPU. Check that nvidia-smi lists one and that CUDA_VISIBLE_DEVICES does not hide it.',
  222: 'The NVIDIA driver is too old for these kernels. Update it.',
  702: 'The system stopped a kernel that kept the display waiting. Choose a smaller --size.',
  803: "The NVIDIA driver's library and kernel module differ in version. Restart the machine, or reinstall the driver.",
};

/** cuEventQuery returns this code while the GPU has not reached the event. It is not a failure. */
export const NOT_READY = 600;

/** The driver's functions. Each throws an ExpectedError if it fails. */
export type Cuda = Record<keyof typeof SIGNATURES, (...parameters: unknown[]) => number>;

export function loadCuda(): Cuda {
  const library = loadLibrary('libcuda.so.1', 'nvcuda.dll');
  if (!library) {
    throw new ExpectedError(
      'No NVIDIA GPU can be used: the CUDA driver library was not found. Install the NVIDIA driver, ' +
        'or measure on a server (--ssh HOST) or in Colab (see docs/measuring.md).',
    );
  }
  const getErrorName = findFunction(library, 'cuGetErrorName', 'int code, _Out_ const char **name');

  function createError(name: string, code: number): ExpectedError {
    const errorName = [''];
    const isKnown = getErrorName?.(code, errorName) === 0;
    const fact = `${name} failed with ${isKnown ? String(errorName[0]) : 'error'} (${code}).`;
    return new ExpectedError(code in ADVICE ? `${String(ADVICE[code])} ${fact}` : fact);
  }

  const entries = Object.entries(SIGNATURES).map(([name, parameters]) => {
    const newerName = NEWER_VERSIONS[name as keyof Cuda];
    const native =
      (newerName && findFunction(library, newerName, parameters)) || findFunction(library, name, parameters);
    const callChecked = (...values: unknown[]) => {
      if (!native) throw new ExpectedError(`The NVIDIA driver is too old: it lacks ${name}. Update it.`);
      const code = native(...values);
      if (code === 0 || (code === NOT_READY && name === 'cuEventQuery')) return code;
      throw createError(name, code);
    };
    return [name, callChecked];
  });
  return Object.fromEntries(entries) as Cuda;
}
