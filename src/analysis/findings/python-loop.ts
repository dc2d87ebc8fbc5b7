// The rule for `python-loop`. Python repeats work that is too small for the GPU, and so sets the pace itself.
import { greatest, max, sum } from 'd3-array';
import type { CallFacts } from '../call-facts';
import type { CallLine } from '../lines';
import { isWaitingForSizes } from './hidden-sync';
import type { Finding } from './types';

/** A loop of fewer rounds has little to gain from doing them at once. */
const LEAST_ROUNDS = 16;
/** A loop is the cause once the overhead of its rounds takes this share of the call. */
const COSTLY_SHARE = 0.25;
/** Less is enough if each round waits, because that also empties the GPU's queue for the code after the loop. */
const COSTLY_SHARE_WITH_WAITS = 0.15;
/** Its work is too small for the GPU if that needs under this share of the time that the CPU spends on it. */
const SMALL_WORK_SHARE = 0.75;
/** A line that launches nothing and takes longer than this in each run does real work, such as decoding an image. */
const TINY_RUN_MS = 0.1;
/** A round with more kernels than this runs a whole network, as in generating text, and not one small step. */
const MOST_KERNELS_IN_A_STEP = 50;
/** A line hides a loop if one run of it calls a module or an operator this often, as sum(tensor) does. */
const LEAST_HIDDEN_ROUNDS = 8;
/** That operator must make this share of the line's kernels. Otherwise it is only the commonest of many. */
const REPEATED_KERNEL_SHARE = 0.25;

/** Something that repeats, with the lines that run in its rounds. */
interface Repetition extends Pick<Finding<'python-loop'>, 'rounds' | 'hides'> {
  start: CallLine;
  members: CallLine[];
}

function findHiddenLoop(line: CallLine, { execution, isCompiled }: CallFacts): Repetition | undefined {
  const { model, repeats, runs = Infinity, kernels = 0 } = line;
  const { name, calls = 0 } = model ?? repeats ?? {};
  // generate() must call its model once for each token, and a compiled function is no Python loop.
  const isLoop = model
    ? execution.staticCacheCompiles === undefined
    : !isCompiled && calls >= REPEATED_KERNEL_SHARE * kernels;
  if (!name || !isLoop || calls < LEAST_HIDDEN_ROUNDS * runs) return undefined;
  return { start: line, members: [line], rounds: calls, hides: { kind: model ? 'model' : 'operator', name } };
}

function findWrittenLoop(start: CallLine, { lines }: CallFacts): Repetition | undefined {
  const { loop, runs: rounds = 0 } = start;
  if (!loop) return undefined;
  const members = lines.filter((line) => line === start || line.loops.some(({ id }) => id === start.id));
  // A network's layers follow one another too, but each round then calls another module.
  const walksLayers = members.some(({ model }) => model && model.calls < rounds / 2);
  const runsNetwork = sum(members, (line) => line.kernels) > MOST_KERNELS_IN_A_STEP * rounds;
  return loop === 'sequential' && (walksLayers || runsNetwork) ? undefined : { start, members, rounds };
}

/** The line's time that doing all rounds at once would save. */
function computeOverheadMs({ cpuMs, otherMs = 0, runs = 1 }: CallLine): number {
  return otherMs < TINY_RUN_MS * runs ? cpuMs : cpuMs - otherMs;
}

const sumOverheadMs = ({ members }: Repetition) => sum(members, computeOverheadMs);

function isCostly(loop: Repetition, { callMs }: CallFacts): boolean {
  const { members, rounds } = loop;
  const overheadMs = sumOverheadMs(loop);
  return (
    rounds >= LEAST_ROUNDS &&
    overheadMs >=
      (sum(members, (line) => line.waits) >= rounds ? COSTLY_SHARE_WITH_WAITS : COSTLY_SHARE) * callMs &&
    sum(members, (line) => line.gpuMs) < SMALL_WORK_SHARE * overheadMs &&
    // Each step of training needs the weights from the step before, and an optimizer has its own cure.
    !members.some(({ under }) => under === 'optimizer')
  );
}

const sumShareWithCallees = (line: CallLine, members: CallLine[]) =>
  sum(members, (other) =>
    other === line || other.callers.some(({ id }) => id === line.id) ? other.cpuShare : 0,
  );

/** The line to change is written in the loop itself, even if the time goes to a function that it calls. */
function findHotLine({ start, members }: Repetition): CallLine {
  const body = members.filter((line) => line.file === start.file && line.function === start.function);
  return greatest(body, (line) => sumShareWithCallees(line, members)) ?? start;
}

/** Of loops inside each other, this takes the innermost that still has most of their time. */
function chooseLoop(loops: Repetition[]): Repetition | undefined {
  const mostMs = max(loops, sumOverheadMs) ?? 0;
  return greatest(
    loops.filter((loop) => sumOverheadMs(loop) > mostMs / 2),
    (loop) => loop.rounds,
  );
}

export function detectPythonLoop(facts: CallFacts): Finding<'python-loop'> | undefined {
  const { breakdown, execution, lines, callMs } = facts;
  if (!breakdown?.starved || execution.anomalyMode) return undefined;
  const repetitions = lines.flatMap((line) =>
    [findHiddenLoop(line, facts) ?? [], findWrittenLoop(line, facts) ?? []].flat(),
  );
  const loop = chooseLoop(repetitions.filter((it) => isCostly(it, facts)));
  if (!loop) return undefined;
  const { start, members, rounds, hides } = loop;
  const savedMs = Math.min(callMs, sumOverheadMs(loop));
  const hotLine = findHotLine(loop);
  return {
    code: 'python-loop',
    lineId: hotLine.id,
    lineShare: sumShareWithCallees(hotLine, members),
    start,
    rounds,
    hides,
    isSequential: !hides && start.loop === 'sequential',
    model: hotLine.model && hotLine.model.calls >= rounds / 2 ? hotLine.model : undefined,
    kernels: sum(members, (line) => line.kernels),
    waits: sum(members, (line) => line.waits),
    isForSize: isWaitingForSizes(facts),
    share: savedMs / callMs,
    savedMs,
  };
}
