// Finds the global switches of PyTorch, such as TF32, that were set differently in two measurements.
import type { Run } from '../recording/run';
import type { Comparison } from './comparison';

interface TorchSwitch {
  /** The line of Python that changes the switch from PyTorch's default. */
  line: string;
  /** Returns nothing where the file does not record the switch. */
  isSet: (run: Run) => boolean | undefined;
  /** The cures of --tune that set this switch. */
  cures?: string[];
}

type Settings = Required<NonNullable<Run['software']> & NonNullable<Run['execution']>>;
type RecordedFlag = {
  [Name in keyof Settings]: Settings[Name] extends boolean ? Name : never;
}[keyof Settings];

/** These flags describe the call, and no line of Python switches them. Every other flag needs a row below. */
type DescriptiveFlag =
  | 'compiled'
  | 'graphed'
  | 'shapesChange'
  | 'hitRecompileLimit'
  | 'jitsAnew'
  | 'staticCacheCompiles'
  | 'takesLogitsToKeep'
  | 'startsWorkers'
  | 'hasTriton';

const SWITCHES: Record<Exclude<RecordedFlag, DescriptiveFlag>, TorchSwitch> = {
  tf32Matmul: {
    line: 'torch.set_float32_matmul_precision("high")',
    isSet: ({ software }) => software?.tf32Matmul,
    cures: ['tf32'],
  },
  tf32Cudnn: {
    line: 'torch.backends.cudnn.allow_tf32 = False',
    isSet: ({ software }) => (software?.tf32Cudnn === undefined ? undefined : !software.tf32Cudnn),
  },
  cudnnBenchmark: {
    line: 'torch.backends.cudnn.benchmark = True',
    isSet: ({ execution }) => execution?.cudnnBenchmark,
  },
  anomalyMode: {
    line: 'torch.autograd.set_detect_anomaly(True)',
    isSet: ({ execution }) => execution?.anomalyMode,
  },
};

/** Lists none if the runs differ in more than switches, since a switch would then take another change's credit. */
export function listChangedSwitches(before: Run, after: Run, { outcome }: Comparison): TorchSwitch[] {
  const hasChanged = (read: (run: Run) => unknown) =>
    read(before) !== undefined && read(after) !== undefined && read(before) !== read(after);
  const hasOtherChange =
    outcome === 'unlike' ||
    outcome === 'unpaired' ||
    before.device.name !== after.device.name ||
    hasChanged((run) => run.software?.torch) ||
    hasChanged((run) => run.execution?.compiled) ||
    hasChanged((run) => run.execution?.graphed);
  return hasOtherChange ? [] : Object.values(SWITCHES).filter(({ isSet }) => hasChanged(isSet));
}
