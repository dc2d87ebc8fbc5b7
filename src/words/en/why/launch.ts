// The English texts of the act "why" about many small kernel launches.
export const launch = {
  title: 'Close up: 4 kernels of {launches}',
  kernels: {
    headline: 'A launch outlasts its kernel',
    detail: 'The GPU finishes and waits for the next',
    post: 'On average the CPU takes {launch} to launch a kernel, Python included. The GPU runs it in {kernel}, and waits for the next. A CUDA graph launches the whole chain at once.',
  },
  optimizer: {
    headline: 'A launch outlasts its kernel',
    detail: 'The optimizer updates tensors one by one',
    post: 'The optimizer updates tensors one by one. On average a launch takes {launch}, and its kernel {kernel}. With fused=True, one kernel updates many tensors.',
  },
  labels: {
    launching: 'The CPU launches kernels',
    call: 'call {value}',
    step: 'step {value}',
    kernel: 'kernel: {value}',
    oneLaunch: 'CPU: a launch',
    oneKernel: 'GPU: its kernel',
    waits: 'waits',
    graph: 'CUDA graph: one launch',
    fused: 'fused=True: one shared kernel',
    cured: 'After the change',
    fewer: 'Launches now: {value}',
    estimate: 'estimate',
    note: 'schematic, from mean times',
    traceNote: 'schematic, from means under the profiler',
  },
};
