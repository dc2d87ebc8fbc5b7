// Declares the flags that `measure` and `regenerate` share.
import { type Command, Option } from 'commander';
import { distinct } from '../common/collections';
import { MAX_SAMPLES } from '../recording/file/limits';
import {
  BUILT_IN_WORKLOADS,
  CACHE_STATES,
  DEFAULTS,
  type ProbeKind,
  type ProbeOptions,
} from '../probe/options';
import { createCountParser, createNumberParser, createTextParser, parseNonEmpty } from './flag-parsers';

type OptionWithDefault = 'cache' | 'warmup' | 'budget';

export interface MeasureOptions
  extends Pick<ProbeOptions, OptionWithDefault>, Partial<Omit<ProbeOptions, OptionWithDefault | 'size'>> {
  source: ProbeKind;
  size?: number[];
  python?: string;
  ssh?: string;
  remoteDir?: string;
  saveTrace?: string;
}

const MAX_JOBS = 64;

const parseWhole = createNumberParser((it) => Number.isInteger(it) && it >= 0, 'a whole number, 0 or more');
const parsePositive = createNumberParser((it) => it > 0, 'a number above 0');
const parseSeconds = createNumberParser((it) => it >= 0, 'a number of seconds, 0 or more');
const parseSizes = (text: string, earlier: number[] = []) =>
  distinct(earlier, text.split(',').map(parsePositive));
const parseHost = createTextParser(
  /^[^\s-]\S*$/,
  'It must be a host, user@host or ssh://user@host:port. Options go in ~/.ssh/config.',
);

export function addMeasureOptions(command: Command): Command {
  const { samples, pairedSamples, warmup, warmupTime, budget, trialTime, wait } = DEFAULTS;
  const source = new Option(
    '--source <probe>',
    "which probe; driver needs only NVIDIA's driver, and no Python",
  );
  const cache = new Option('--cache <state>', "cold flushes the GPU's L2 cache before each run");
  const noSource = new Option('--no-source', 'keep the text of your lines out of the measurement');
  noSource.negate = false; // It is a flag of its own, not the opposite of --source.
  return command
    .argument('[script]', 'an unedited Python script: some of its steps are measured, and then it is ended')
    .argument('[arguments...]', "the script's own arguments, so give the options before the script")
    .passThroughOptions()
    .option(
      '--step <file:line>',
      "a script's step lasts from one run of this line to the next",
      parseNonEmpty,
    )
    .option('--wait <seconds>', `how long to wait for a script's step (default: ${wait})`, parsePositive)
    .addOption(source.choices(Object.keys(BUILT_IN_WORKLOADS)).default('torch'))
    .option(
      '--workload <name>',
      'torch: linear (default), conv or FILE.py:FUNCTION; driver: matmul (default) or spin',
    )
    .option('--name <text>', 'what the video calls the workload', parseNonEmpty)
    .option(
      '--versus <file.py:function>',
      'a second workload, timed in turns with the first; writes NAME.versus.json',
      parseNonEmpty,
    )
    .option('--versus-name <text>', 'what the video calls the second workload', parseNonEmpty)
    .option('--tune', 'try the cures that can apply; writes NAME.versus.json if one wins')
    .option(
      '--cures <list>',
      'try only these cures, such as tf32,bf16,channels-last,graph,compile',
      parseNonEmpty,
    )
    .option('--trial-time <seconds>', `time limit of one trial (default: ${trialTime})`, parsePositive)
    .option(
      '--jobs <n>',
      'most trials to prepare at once (default: by the cores and the memory)',
      createCountParser(MAX_JOBS),
    )
    .option(
      '--size <n...>',
      "linear's width, conv's batch, matmul's side, spin's ms, or your function's argument; several make a sweep",
      parseSizes,
    )
    .option('--device <index>', 'which GPU (default: 0, or the one that a script uses)', parseWhole)
    .addOption(cache.choices(CACHE_STATES).default('warm'))
    .option(
      '--samples <n>',
      `timed runs (default: ${samples}, or ${pairedSamples} with --versus)`,
      createCountParser(MAX_SAMPLES),
    )
    .option('--warmup <n>', 'least number of warm-up runs', parseWhole, warmup)
    .option(
      '--warmup-time <seconds>',
      `least warm-up time (default: ${warmupTime}, or 0 with --warmup 0)`,
      parseSeconds,
    )
    .option(
      '--budget <seconds>',
      'time for the warm-up and the timed runs; cuts them short',
      parsePositive,
      budget,
    )
    .option('--python <path>', 'the Python that has PyTorch (default: the one on PATH)', parseNonEmpty)
    .option(
      '--ssh <host>',
      "measure on that server; --python and --workload are then the server's",
      parseHost,
    )
    .option('--remote-dir <folder>', 'the working folder on the server', parseNonEmpty)
    .addOption(noSource)
    .option('--save-trace <file>', 'keep the torch.profiler trace (.json or .json.gz)', parseNonEmpty)
    .option('--nsight', 'mark the timed runs for Nsight, which you start yourself');
}
