// Stands in for the CUDA driver, preloaded through NODE_OPTIONS. Calls cross koffi in both directions, so the
// probe's signatures and pointers are really used. STAND_IN_CUDA holds settings as JSON:
//   log: a file that gets every call and what was never released    fail: { function: return code }
//   absent: functions that this driver lacks, or true for no driver    wrong: 'product' or 'later-products'
//   windows: the probe's process believes that it runs there, beside a desktop program
import { Buffer } from 'node:buffer';
import { writeFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import koffi from 'koffi';

const { log, fail = {}, absent = [], wrong, windows } = JSON.parse(process.env.STAND_IN_CUDA ?? '{}');
const LAUNCH_LATENCY_MS = 0.05;
const MATMUL_MS = 5;
const INVALID = 400;
const NOT_READY = 600;

const calls = [];
const live = new Map();
let nextHandle = 0x1000n;
let idleAt = 0;
let products = 0;

function create(slot, resource) {
  live.set(++nextHandle, resource);
  koffi.encode(slot, 'uint64_t', nextHandle);
}

const release = (handle) => (live.delete(BigInt(handle)) ? 0 : INVALID);
const memory = (address) => live.get(BigInt(address)).floats;
const floatsAt = (pointer, bytes) => new Float32Array(koffi.view(pointer, Number(bytes)));
const putText = (pointer, text) => void Buffer.from(`${text}\0`).copy(Buffer.from(koffi.view(pointer, 64)));

function enqueue(ms) {
  idleAt = Math.max(idleAt, performance.now() + LAUNCH_LATENCY_MS) + ms;
}

function multiply([a, b, c, size], columns, rows) {
  const n = Number(size);
  [a, b, c] = [a, b, c].map(memory);
  for (let row = 0; row < Math.min(n, rows); row++) {
    for (let column = 0; column < Math.min(n, columns); column++) {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
  }
  if (wrong === 'product' || (wrong === 'later-products' && products++ > 0)) c[c.length - 2] += 1;
}

function elapsed(slot, start, end) {
  if (live.get(end).at > performance.now()) return NOT_READY;
  koffi.encode(slot, 'float', live.get(end).at - live.get(start).at);
}

function list(ids, count, entries) {
  koffi.encode(count, 'uint', ids.length);
  ids.forEach((id, index) => koffi.encode(entries, 24 * index, 'uint', id));
}

const functions = {
  cuInit() {},
  cuGetErrorName: () => 1,
  cuDriverGetVersion: (slot) => koffi.encode(slot, 'int', 12080),
  cuDeviceGetCount: (slot) => koffi.encode(slot, 'int', 2),
  cuDeviceGet: (slot, index) => koffi.encode(slot, 'int', 10 + index),
  cuDeviceGetName: (text, length, device) => putText(text, `Stand-in GPU ${device - 10}`),
  cuDeviceGetAttribute: (slot, attribute) => {
    const value = { 38: 1000, 75: 8, 76: 6 }[attribute];
    return value ? koffi.encode(slot, 'int', value) : INVALID;
  },
  cuDeviceGetUuid: (bytes, device) => void new Uint8Array(koffi.view(bytes, 16)).fill(device),
  cuDevicePrimaryCtxRetain(slot, device) {
    live.set(BigInt(device), { kind: 'context' });
    koffi.encode(slot, 'uint64_t', device);
  },
  cuDevicePrimaryCtxRelease_v2: release,
  cuCtxSetCurrent: (context) => (live.has(context) ? 0 : INVALID),
  cuCtxSynchronize() {
    // Sleeping leaves the core to other tests. It may end late, so the last moments are spent awake.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, idleAt - performance.now() - 2);
    while (performance.now() < idleAt);
  },
  cuModuleLoadData: (slot, ptx) => create(slot, { kind: 'module', ptx }),
  cuModuleGetFunction(slot, module, name) {
    if (!live.get(module).ptx.includes(`.entry ${name}(`)) return INVALID;
    live.get(module).name = name;
    koffi.encode(slot, 'uint64_t', module);
  },
  cuModuleUnload: release,
  cuMemAlloc_v2: (slot, bytes) =>
    create(slot, { kind: 'memory', floats: new Float32Array(Number(bytes) / 4) }),
  cuMemFree_v2: release,
  cuMemcpyHtoD_v2: (to, from, bytes) => memory(to).set(floatsAt(from, bytes)),
  cuMemcpyDtoH_v2: (to, from, bytes) => floatsAt(to, bytes).set(memory(from)),
  cuMemsetD32_v2: (to, value, count) => void new Uint32Array(memory(to).buffer).fill(value, 0, Number(count)),
  cuLaunchKernel(kernel, gridX, gridY, gridZ, blockX, blockY, blockZ, shared, stream, pointers) {
    const { name, ptx } = live.get(kernel);
    const addresses = new BigUint64Array(koffi.view(pointers, 8 * ptx.match(/\.param \.u64/g).length));
    const parameters = [...addresses].map((address) => koffi.decode(address, 'uint64_t'));
    if (name === 'matmul') multiply(parameters, gridX * blockX, gridY * blockY);
    enqueue(name === 'spin' ? Number(parameters[0]) / 1e6 : MATMUL_MS);
  },
  cuEventCreate: (slot) => create(slot, { kind: 'event' }),
  cuEventRecord(event) {
    live.get(event).at = idleAt = Math.max(idleAt, performance.now());
  },
  cuEventQuery: (event) => (live.get(event).at > performance.now() ? NOT_READY : 0),
  cuEventElapsedTime: elapsed,
  cuEventElapsedTime_v2: elapsed,
  cuEventDestroy_v2: release,
  cuProfilerStart() {},
  cuProfilerStop() {},
  nvmlInit_v2() {},
  nvmlSystemGetDriverVersion: (text) => putText(text, '570.1.2'),
  // Only the second card is known to NVML, and it has one more user beside the desktop.
  nvmlDeviceGetHandleByUUID: (uuid, slot) =>
    uuid === 'GPU-0b0b0b0b-0b0b-0b0b-0b0b-0b0b0b0b0b0b' ? koffi.encode(slot, 'uint64_t', 1) : INVALID,
  nvmlDeviceGetComputeRunningProcesses_v2: (device, count, entries) =>
    list([process.pid, 1, 2], count, entries),
  nvmlDeviceGetGraphicsRunningProcesses_v2: (device, count, entries) => list([1], count, entries),
  nvmlShutdown() {},
};

function func(definition) {
  const name = /(\w+)\(/.exec(definition)[1];
  if (!functions[name] || absent.includes(name)) throw new Error(`Cannot find function '${name}'`);
  const prototype = koffi.proto(definition);
  const implementation = (...parameters) => {
    calls.push(name);
    return fail[name] ?? functions[name](...parameters) ?? 0;
  };
  return koffi.decode(koffi.register(implementation, koffi.pointer(prototype)), prototype);
}

koffi.load = (library) => {
  if (absent === true) throw new Error(`Failed to load ${library}`);
  if (windows) Object.defineProperty(process, 'platform', { value: 'win32' });
  if (log) writeFileSync(log, JSON.stringify({ pid: process.pid }));
  return { func };
};

process.on('exit', () => {
  const leaked = [...live.values()].map((resource) => resource.kind);
  if (log && calls.length > 0) writeFileSync(log, JSON.stringify({ calls, leaked }));
});
