// The English texts of the act "why" about a CPU and a GPU that wait for each other.
export const overlap = {
  loader: {
    title: 'The GPU waits for each batch',
    headline: 'One process makes every batch',
    detail: 'Workers would make them side by side',
    post: 'The process that launches the model also makes each batch, and the GPU stands still meanwhile. With num_workers, the next batches are made side by side while it computes.',
    labels: {
      now: 'DataLoader with no workers',
      block: 'makes a batch',
      cure: 'num_workers=8',
      neck: 'one process',
    },
  },
  'loader-workers': {
    title: 'The GPU waits for each batch',
    headline: 'The workers cannot keep up',
    detail: 'A batch is used faster than it is made',
    post: 'The GPU uses batches faster than the workers make them. With cores to spare, twice the workers deliver about twice as often.',
    labels: {
      now: "The DataLoader's workers",
      block: 'makes a batch',
      cure: 'Twice the workers',
      neck: 'few workers',
    },
  },
  loop: {
    title: 'Why the loop is slow',
    headline: 'The CPU waits {times}',
    detail: "Each wait empties the GPU's queue",
    post: 'The CPU waits for the GPU {times} a call. Each wait empties the queue, and then the GPU waits for the next launch. One operation on the whole batch needs no such stops.',
    labels: {
      now: 'The CPU waits in every round',
      block: 'launch',
      cure: 'One operation on the batch',
    },
  },
  copy: {
    title: 'The GPU waits for its data',
    headline: 'Copy and compute take turns',
    detail: 'They could run at the same time',
    post: 'A copy through pageable memory holds the CPU, and the GPU computes nothing meanwhile. With pinned memory and a stream of its own, it can run beside the compute.',
    labels: {
      now: 'Pageable memory',
      block: 'copy',
      cure: 'Pinned memory, second stream',
    },
  },
  readback: {
    title: 'What a sync costs',
    headline: 'The CPU waits, then the GPU',
    detail: 'With no sync, the launches run ahead',
    post: 'To read a result, the CPU waits until the GPU has finished. The queue empties, and then the GPU waits for new launches. With no read, the CPU launches work ahead.',
    labels: {
      now: 'The CPU waits for a result',
      block: 'launches',
      cure: 'No read: the queue stays full',
    },
  },
  labels: {
    call: 'call {value}',
    idle: 'GPU waits',
    pauses: 'pauses',
    batches: 'batches',
    busy: 'GPU works',
    computing: 'compute',
    waits: 'waits',
    works: 'computes',
    cured: 'After the change',
    estimate: 'estimate',
    note: 'schematic; times are for one call',
  },
};
