// The options that `measure` hands to a probe, and their defaults.
export const BUILT_IN_WORKLOADS = { torch: ['linear', 'conv'], driver: ['matmul', 'spin'] } as const;

export const CACHE_STATES = ['warm', 'cold'] as const;

export type ProbeKind = keyof typeof BUILT_IN_WORKLOADS;

/** The Python probe repeats these for when it runs by itself. */
export const DEFAULTS = {
  samples: 50,
  pairedSamples: 200,
  warmup: 10,
  warmupTime: 1,
  budget: 30,
  trialTime: 300,
  wait: 120,
};

/** Beyond this a matrix outgrows the kernel's 32-bit offsets and the host's buffers. */
export const MAX_MATMUL_SIZE = 16_384;
export const MAX_SPIN_MS = 60_000;

/** What either probe is told, for one size. */
export interface ProbeOptions {
  workload: string;
  name?: string;
  device: number;
  size?: number;
  samples: number;
  warmup: number;
  /** In seconds. */
  warmupTime: number;
  /** In seconds. */
  budget: number;
  nsight: boolean;
  /** Keeps the text of the user's lines out of the file. */
  noSource?: boolean;
  cache: (typeof CACHE_STATES)[number];
  /** A second workload, timed in alternation with the first. Torch only. */
  versus?: string;
  versusName?: string;
  /** Try the cures, and time the winner as the second workload. Torch only. */
  tune?: boolean;
  /** Their names, with commas between. The probe knows which there are. */
  cures?: string;
  /** In seconds. */
  trialTime?: number;
  /** The most trials to prepare at once. */
  jobs?: number;
  /** An unedited script to measure in place of `workload`: its path, and then its arguments. Torch only. */
  script?: string[];
  /** FILE:LINE, where each of the script's steps begins. */
  step?: string;
  /** How long to wait for a step, in seconds. */
  wait?: number;
}

/** Where the torch probe's Python runs. */
export interface PythonLocation {
  python?: string;
  /** A destination for ssh. Absent for this machine. */
  host?: string;
  /** The working folder, on that machine. */
  folder?: string;
}

/** The torch probe chooses these itself where the user has not: a script's GPU, and the runs of --tune. */
export type TorchOptions = Omit<ProbeOptions, 'device' | 'samples'> &
  Partial<Pick<ProbeOptions, 'device' | 'samples'>>;
