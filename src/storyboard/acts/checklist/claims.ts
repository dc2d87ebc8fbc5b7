import { mean } from 'd3-array';
import { mapDefined } from '../../../common/map-defined';
import { isSlowFirstCall } from '../../../analysis/clock-summary';
import type { Tone } from '../../../parts/captions';
import type { ChecklistItem } from '../../../parts/checklist';
import type { ColorName } from '../../../parts/colors';
import { type Reading, createTimeReader } from '../../../parts/readings';
import type { Words } from '../../../words';
import { createTimeFormatter } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { RunStory } from '../../../story/run';
import { hasMisleadingEvents } from '../../../story/run-wording';

/** Two times to one scale, or nothing where either is unknown. */
function pair(words: Words, ...rows: [name: string, ms: number | undefined, color: ColorName][]): Reading[] {
  const times = rows.flatMap(([, ms]) => ms ?? []);
  if (times.length < rows.length) return [];
  const reading = createTimeReader(createTimeFormatter(times, words));
  return rows.map((row) => reading(...row));
}

function warmUpEvidence(subject: RunStory, words: Words): Reading[] {
  const { evidence, counts } = words;
  const { run, whole } = subject;
  const { firstCallMs = 0, warmupRuns } = run;
  if (isSlowFirstCall(firstCallMs, whole)) {
    return pair(words, [evidence.firstCall, firstCallMs, 'accent'], [evidence.later, whole, 'gpu']);
  }
  return warmupRuns
    ? [{ name: evidence.warmUp, shown: counts.runs(subject.count(warmupRuns), warmupRuns), color: 'text' }]
    : [];
}

function inferenceEvidence(subject: RunStory, { evidence }: Words): Reading[] {
  const fact = (name: string, isWrong: boolean | undefined, wrong: string, right: string): Reading[] =>
    isWrong === undefined
      ? []
      : [{ name, shown: isWrong ? wrong : right, color: isWrong ? 'wrong' : 'event' }];
  return [
    ...fact(evidence.autograd, subject.found('autograd-on'), evidence.on, evidence.off),
    ...fact(evidence.mode, subject.run.autograd?.training, 'train', 'eval'),
  ];
}

const CURE_TONES: Partial<Record<RunStory['wording']['card'], Tone>> = {
  inference: 'right',
  training: 'right',
  'eval-no-grad': 'wrong',
  'no-grad': 'wrong',
  forgotEval: 'wrong',
};

/** The figures on the last card: those of the finding that its cure answers. */
function cureEvidence(subject: RunStory, words: Words): Reading[] {
  const { wording: story } = subject;
  const { evidence } = words;
  const counted = (name: string, count?: number): Reading[] =>
    count ? [{ name, shown: subject.count(count), color: 'text' }] : [];
  const inCall = (name: string, ms: number | undefined, color: ColorName) =>
    pair(words, [evidence.call, subject.whole, 'accent'], [name, ms, color]);
  if (story.card === 'training')
    return [
      { name: 'backward', shown: evidence.on, color: 'event' },
      ...counted(evidence.kernels, subject.kernels),
    ];
  if (story.card in CURE_TONES) return inferenceEvidence(subject, words);
  if (story.card === 'ifInference') return [];
  const { main } = subject.diagnosis;
  switch (main?.code) {
    case 'hidden-sync':
      return inCall(evidence.wait, main.waitMs, 'timer');
    case 'inconsistent-clocks': {
      const name = main.longer === 'eventMs' ? evidence.events : evidence.timer;
      return pair(words, [name, main.longerMs, 'accent'], [evidence.synced, main.wallMs, 'timer']);
    }
    case 'missed-work':
      return pair(words, [evidence.events, main.eventMs, 'event'], [evidence.synced, main.wallMs, 'gpu']);
    case 'shared-gpu':
      return counted(evidence.others, main.others);
    case 'output-differs':
    case 'launch-blocking':
    case 'profiled':
    case 'not-finite':
    case 'compiling':
    case 'slow-tail':
      return pair(words, [evidence.median, subject.whole, 'gpu'], [evidence.mean, subject.mean, 'timer']);
    default:
      return main?.cause === 'host-work'
        ? inCall(evidence.hostWork, subject.hostWork, 'cpu')
        : inCall(evidence.gpuAlone, subject.busy, 'gpu');
  }
}

/** Three tips, then what this call needs most. */
export function listChecklistClaims(subject: RunStory, words: Words): ChecklistItem[] {
  const { wording: story, say, show } = subject;
  const { evidence, labels } = words;
  const hasTail = subject.found('slow-tail');
  const isCold = subject.findings.some(({ code, cause }) => code === 'drift' && cause === 'warm-up');
  const isMissed = story.events === 'missedWork';
  const catchOfEvents = isMissed ? 'missedWork' : hasMisleadingEvents(story) ? 'eventsMislead' : undefined;
  const meanMs = mean(subject.clock.samples ?? []);
  return [
    {
      tone: isCold ? 'caution' : 'right',
      text: say((it) => (isCold ? it.checklist.shortWarmUp : it.tips.warmUp)),
      readings: warmUpEvidence(subject, words),
    },
    {
      tone: catchOfEvents ? 'caution' : 'right',
      text: say((it) => (catchOfEvents ? it.checklist[catchOfEvents] : it.tips.events)),
      readings: pair(words, [evidence.timer, subject.submit, 'cpu'], [evidence.events, subject.event, 'gpu']),
    },
    {
      tone: hasTail ? 'caution' : 'right',
      text: say((it) => (hasTail ? it.checklist.slowTail : it.tips.median)),
      samples: {
        clock: subject.clock,
        show,
        caption: fillValue(labels.medianIs, show(subject.whole)),
        mean: mapDefined(meanMs, (ms) => ({ ms, caption: fillValue(labels.meanIs, show(ms)) })),
      },
    },
    {
      tone: CURE_TONES[story.card] ?? 'info',
      text: say((it) => it.cures[story.card].tip),
      readings: cureEvidence(subject, words),
    },
  ];
}
