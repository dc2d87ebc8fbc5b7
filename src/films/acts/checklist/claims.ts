import { mean } from 'd3-array';
import type { Tone } from '../../../parts/captions';
import type { Claim } from '../../../parts/cards';
import type { ColorName } from '../../../parts/colors';
import { timesLike } from '../../../words/figures';
import type { Words } from '../../../words';
import { filled } from '../../../words/say';
import type { RunSubject } from '../../subjects/run';
import { eventsMislead, type Story } from '../../subjects/run-story';
import { ifKnown } from '../../../common/if-known';
import { type Reading, timeReader } from '../../../parts/readings';

/** A first call less slow than this says nothing about warming up. */
const SLOW_FIRST_CALL = 1.2;

/** Two times to one scale, or nothing where either is unknown. */
function pair(words: Words, ...rows: [name: string, ms: number | undefined, color: ColorName][]): Reading[] {
  const times = rows.flatMap(([, ms]) => ms ?? []);
  if (times.length < rows.length) return [];
  const reading = timeReader(timesLike(times, words));
  return rows.map((row) => reading(...row));
}

function warmUpEvidence(subject: RunSubject, words: Words): Reading[] {
  const { evidence, counts } = words;
  const { run, whole } = subject.facts;
  const { firstCallMs = 0, warmupRuns } = run;
  if (firstCallMs > whole * SLOW_FIRST_CALL) {
    return pair(words, [evidence.firstCall, firstCallMs, 'accent'], [evidence.later, whole, 'gpu']);
  }
  return warmupRuns
    ? [{ name: evidence.warmUp, shown: counts.runs(subject.count(warmupRuns), warmupRuns), color: 'text' }]
    : [];
}

function inferenceEvidence({ facts }: RunSubject, { evidence }: Words): Reading[] {
  const fact = (name: string, isWrong: boolean | undefined, wrong: string, right: string): Reading[] =>
    isWrong === undefined
      ? []
      : [{ name, shown: isWrong ? wrong : right, color: isWrong ? 'wrong' : 'event' }];
  return [
    ...fact(evidence.autograd, facts.found('autograd-on'), evidence.on, evidence.off),
    ...fact(evidence.mode, facts.run.autograd?.training, 'train', 'eval'),
  ];
}

function cureEvidence(subject: RunSubject, words: Words): Reading[] {
  const { story, facts } = subject;
  const { evidence } = words;
  const counted = (name: string, count?: number): Reading[] =>
    count ? [{ name, shown: subject.count(count), color: 'text' }] : [];
  const inCall = (name: string, ms: number | undefined, color: ColorName) =>
    pair(words, [evidence.call, facts.whole, 'accent'], [name, ms, color]);
  switch (story.card) {
    case 'inference':
    case 'forgotBoth':
    case 'forgotNoGrad':
    case 'forgotEval':
      return inferenceEvidence(subject, words);
    case 'training':
      return [
        { name: 'backward', shown: evidence.on, color: 'event' },
        ...counted(evidence.kernels, facts.kernels),
      ];
    case 'launches':
    case 'launchesAfterSync':
    case 'reduceOverhead':
    case 'compileMore':
    case 'batchLoop':
    case 'anomalyOff':
    case 'tooShort':
    case 'noGpuWork':
      return inCall(evidence.gpuAlone, facts.busy, 'gpu');
    case 'copy':
      return inCall(evidence.copy, facts.busy, 'gpu');
    case 'hostWork':
    case 'loaderWorkers':
    case 'fasterLoader':
      return inCall(evidence.hostWork, facts.hostWork, 'cpu');
    case 'hiddenSync':
    case 'gradScaler':
    case 'uploadOnce':
    case 'keepCache':
    case 'pageableCopy':
      return inCall(evidence.wait, facts.wait, 'timer');
    case 'inconsistent':
      return pair(
        words,
        [
          facts.submit > facts.event ? evidence.timer : evidence.events,
          Math.max(facts.submit, facts.event),
          'accent',
        ],
        [evidence.synced, facts.wall, 'timer'],
      );
    case 'missedWork':
    case 'blockUntilReady':
    case 'syncLibrary':
      return pair(words, [evidence.events, facts.event, 'event'], [evidence.synced, facts.wall, 'gpu']);
    case 'sharedGpu':
      return counted(evidence.others, facts.run.conditions?.otherProcesses);
    default:
      // The cures of slow runs are many, and the mean is known only where there are such runs.
      return pair(words, [evidence.median, facts.whole, 'gpu'], [evidence.mean, facts.mean, 'timer']);
  }
}

const CURE_TONES: Partial<Record<Story['card'], Tone>> = {
  inference: 'right',
  training: 'right',
  forgotBoth: 'wrong',
  forgotNoGrad: 'wrong',
  forgotEval: 'wrong',
};

/** Three tips, then what this call needs most. */
export function claimsOf(subject: RunSubject, words: Words): Claim[] {
  const { story, facts, say, show } = subject;
  const { evidence, labels } = words;
  const hasTail = facts.found('slow-tail');
  const isCold = subject.analysis.findings.some(({ code, cause }) => code === 'drift' && cause === 'warm-up');
  const isMissed = story.events === 'missedWork';
  const catchOfEvents = isMissed ? 'missedWork' : eventsMislead(story) ? 'eventsMislead' : undefined;
  const meanMs = mean(facts.clock.samples ?? []);
  return [
    {
      tone: isCold ? 'caution' : 'right',
      text: say((it) => (isCold ? it.checklist.shortWarmUp : it.tips.warmUp)),
      readings: warmUpEvidence(subject, words),
    },
    {
      tone: catchOfEvents ? 'caution' : 'right',
      text: say((it) => (catchOfEvents ? it.checklist[catchOfEvents] : it.tips.events)),
      readings: pair(words, [evidence.timer, facts.submit, 'cpu'], [evidence.events, facts.event, 'gpu']),
    },
    {
      tone: hasTail ? 'caution' : 'right',
      text: say((it) => (hasTail ? it.checklist.slowTail : it.tips.median)),
      samples: {
        clock: facts.clock,
        show,
        caption: filled(labels.medianIs, show(facts.whole)),
        mean: ifKnown(meanMs, (ms) => ({ ms, caption: filled(labels.meanIs, show(ms)) })),
      },
    },
    {
      tone: CURE_TONES[story.card] ?? 'info',
      text: say((it) => it.cures[story.card].tip),
      readings: cureEvidence(subject, words),
    },
  ];
}
