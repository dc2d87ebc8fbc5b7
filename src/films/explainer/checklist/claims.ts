import type { Claim } from '../../../storyboard/cards';
import type { ColorName } from '../../../storyboard/colors';
import type { Reading } from '../../../storyboard/cover';
import type { Tone } from '../../../storyboard/speech';
import type { Wording } from '../../../storyboard/words/wording';
import type { Script } from '../script';
import { eventsMislead, type Story } from '../story';

/** A first call less slow than this says nothing about warming up. */
const SLOW_FIRST_CALL = 1.2;

/** Two times to one scale, or nothing where either is unknown. */
function pair(
  { show }: Script,
  ...rows: [name: string, ms: number | undefined, color: ColorName][]
): Reading[] {
  const known = rows.flatMap(([name, ms, color]) =>
    ms === undefined ? [] : [{ name, shown: show(ms), amount: ms, color }],
  );
  return known.length === rows.length ? known : [];
}

function warmUpEvidence(script: Script, { evidence, counts }: Wording): Reading[] {
  const { run, whole } = script.facts;
  const { firstCallMs = 0, warmupRuns } = run;
  if (firstCallMs > whole * SLOW_FIRST_CALL) {
    return pair(script, [evidence.firstCall, firstCallMs, 'accent'], [evidence.later, whole, 'gpu']);
  }
  return warmupRuns
    ? [{ name: evidence.warmUp, shown: counts.runs(script.count(warmupRuns), warmupRuns), color: 'text' }]
    : [];
}

function inferenceEvidence({ facts }: Script, { evidence }: Wording): Reading[] {
  const fact = (name: string, isWrong: boolean | undefined, wrong: string, right: string): Reading[] =>
    isWrong === undefined
      ? []
      : [{ name, shown: isWrong ? wrong : right, color: isWrong ? 'wrong' : 'event' }];
  return [
    ...fact(evidence.autograd, facts.found('autograd-on'), evidence.on, evidence.off),
    ...fact(evidence.mode, facts.run.autograd?.training, 'train', 'eval'),
  ];
}

function cureEvidence(script: Script, words: Wording): Reading[] {
  const { story, facts } = script;
  const { evidence } = words;
  const counted = (name: string, count?: number): Reading[] =>
    count ? [{ name, shown: script.count(count), color: 'text' }] : [];
  const inCall = (name: string, ms: number | undefined, color: ColorName) =>
    pair(script, [evidence.call, facts.whole, 'accent'], [name, ms, color]);
  switch (story.cure) {
    case 'inference':
    case 'forgotBoth':
    case 'forgotNoGrad':
    case 'forgotEval':
      return inferenceEvidence(script, words);
    case 'training':
      return [
        { name: 'backward', shown: evidence.on, color: 'event' },
        ...counted(evidence.kernels, facts.kernels),
      ];
    case 'launches':
    case 'tooShort':
    case 'noGpuWork':
      return inCall(evidence.gpuAlone, facts.busy, 'gpu');
    case 'copy':
      return inCall(evidence.copy, facts.busy, 'gpu');
    case 'hostWork':
      return inCall(evidence.hostWork, facts.hostWork, 'cpu');
    case 'hiddenSync':
    case 'gradScaler':
    case 'pageableCopy':
      return inCall(evidence.wait, facts.wait, 'timer');
    case 'inconsistent':
      return pair(
        script,
        [
          facts.submit > facts.event ? evidence.timer : evidence.events,
          Math.max(facts.submit, facts.event),
          'accent',
        ],
        [evidence.synced, facts.wall, 'timer'],
      );
    case 'missedWork':
      return pair(script, [evidence.events, facts.event, 'event'], [evidence.synced, facts.wall, 'gpu']);
    case 'slowTail':
      return pair(script, [evidence.median, facts.whole, 'gpu'], [evidence.mean, facts.mean, 'timer']);
    case 'fullQueue':
      return counted(evidence.kernels, facts.kernels);
    case 'sharedGpu':
      return counted(evidence.others, facts.run.conditions?.otherProcesses);
    default:
      return [];
  }
}

const CURE_TONES: Partial<Record<Story['cure'], Tone>> = {
  inference: 'right',
  training: 'right',
  forgotBoth: 'wrong',
  forgotNoGrad: 'wrong',
  forgotEval: 'wrong',
};

/** Three tips, then what this call needs most. */
export function claimsOf(script: Script, words: Wording): Claim[] {
  const { story, facts, voice, show } = script;
  const { evidence, labels } = words;
  const hasTail = facts.found('slow-tail');
  const isMissed = story.events === 'missedWork';
  const catchOfEvents = isMissed ? 'missedWork' : eventsMislead(story) ? 'eventsMislead' : undefined;
  return [
    { tone: 'right', text: voice.say((lines) => lines.tips.warmUp), readings: warmUpEvidence(script, words) },
    {
      tone: catchOfEvents ? 'caution' : 'right',
      text: voice.say((lines) => (catchOfEvents ? lines.checklist[catchOfEvents] : lines.tips.events)),
      readings: pair(script, [evidence.timer, facts.submit, 'cpu'], [evidence.events, facts.event, 'gpu']),
    },
    {
      tone: hasTail ? 'caution' : 'right',
      text: voice.say((lines) => (hasTail ? lines.checklist.slowTail : lines.tips.median)),
      samples: { clock: facts.clock, show, caption: labels.medianIs(show(facts.whole)) },
    },
    {
      tone: CURE_TONES[story.cure] ?? 'info',
      text: voice.say((lines) => lines.cures[story.cure].tip),
      readings: cureEvidence(script, words),
    },
  ];
}
