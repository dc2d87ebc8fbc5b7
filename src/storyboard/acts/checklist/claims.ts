// The four items of the checklist: what each says, and which of the measurement's figures stand beside it.
import { mean } from 'd3-array';
import { hasFinding } from '../../../analysis/findings';
import { isSlowFirstCall } from '../../../analysis/clock-summary';
import { mapDefined } from '../../../common/map-defined';
import type { Tone } from '../../../parts/captions';
import type { ChecklistItem } from '../../../parts/checklist';
import type { ColorName } from '../../../parts/colors';
import { createTimeReader, type Reading } from '../../../parts/readings';
import type { RunStory } from '../../../story/run';
import { hasMisleadingEvents, type RunWording } from '../../../story/run-wording';
import type { Words } from '../../../words';
import { createTimeFormatter } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';

type NamedTime = [name: string, ms: number | undefined, color: ColorName];

/** The last item has the tone "info", unless it is about autograd. Those items praise or blame the call. */
const AUTOGRAD_TONES: Partial<Record<RunWording['card'], Tone>> = {
  inference: 'right',
  training: 'right',
  'eval-no-grad': 'wrong',
  'no-grad': 'wrong',
  forgotEval: 'wrong',
};

/** Returns the times as bars on one scale, or no bars if any of the times is unknown. */
function listTimeBars(words: Words, ...times: NamedTime[]): Reading[] {
  const knownMs = times.flatMap(([, ms]) => ms ?? []);
  if (knownMs.length < times.length) return [];
  const toReading = createTimeReader(createTimeFormatter(knownMs, words));
  return times.map((time) => toReading(...time));
}

function listWarmUpEvidence(story: RunStory, words: Words): Reading[] {
  const { evidence, counts } = words;
  const { firstCallMs = 0, warmupRuns } = story.run;
  if (isSlowFirstCall(firstCallMs, story.totalMs))
    return listTimeBars(
      words,
      [evidence.firstCall, firstCallMs, 'accent'],
      [evidence.later, story.totalMs, 'gpu'],
    );
  if (!warmupRuns) return [];
  return [
    { name: evidence.warmUp, shown: counts.runs(story.formatCount(warmupRuns), warmupRuns), color: 'text' },
  ];
}

/** Shows whether autograd was on, and whether the model was in training mode, as far as each was recorded. */
function listAutogradEvidence(story: RunStory, { evidence }: Words): Reading[] {
  function showSetting(name: string, isWrong: boolean | undefined, wrong: string, right: string): Reading[] {
    if (isWrong === undefined) return [];
    return [{ name, shown: isWrong ? wrong : right, color: isWrong ? 'wrong' : 'event' }];
  }
  return [
    ...showSetting(evidence.autograd, hasFinding(story, 'autograd-on'), evidence.on, evidence.off),
    ...showSetting(evidence.mode, story.run.autograd?.training, 'train', 'eval'),
  ];
}

/** The last item gives a cure, so its figures are those of the finding that the cure answers. */
function listCureEvidence(story: RunStory, words: Words): Reading[] {
  const { evidence } = words;
  const { card } = story.wording;
  const showCount = (name: string, count?: number): Reading[] =>
    count ? [{ name, shown: story.formatCount(count), color: 'text' }] : [];
  const compareWithCall = (time: NamedTime) =>
    listTimeBars(words, [evidence.call, story.totalMs, 'accent'], time);

  if (card === 'training')
    return [
      { name: 'backward', shown: evidence.on, color: 'event' },
      ...showCount(evidence.kernels, story.kernelCount),
    ];
  if (card in AUTOGRAD_TONES) return listAutogradEvidence(story, words);
  if (card === 'ifInference') return [];

  const finding = story.diagnosis.main;
  switch (finding?.code) {
    case 'hidden-sync':
      return compareWithCall([evidence.wait, finding.waitMs, 'timer']);
    case 'inconsistent-clocks': {
      const name = finding.longer === 'eventMs' ? evidence.events : evidence.timer;
      return listTimeBars(
        words,
        [name, finding.longerMs, 'accent'],
        [evidence.synced, finding.wallMs, 'timer'],
      );
    }
    case 'missed-work':
      return listTimeBars(
        words,
        [evidence.events, finding.eventMs, 'event'],
        [evidence.synced, finding.wallMs, 'gpu'],
      );
    case 'shared-gpu':
      return showCount(evidence.others, finding.others);
    case 'output-differs':
    case 'launch-blocking':
    case 'profiled':
    case 'not-finite':
    case 'compiling':
    case 'slow-tail':
      return listTimeBars(
        words,
        [evidence.median, story.totalMs, 'gpu'],
        [evidence.mean, story.slowTail?.meanMs, 'timer'],
      );
    default:
      return finding?.cause === 'host-work'
        ? compareWithCall([evidence.hostWork, story.breakdown?.cpu?.otherMs, 'cpu'])
        : compareWithCall([evidence.gpuAlone, story.busyMs, 'gpu']);
  }
}

function buildWarmUpItem(story: RunStory, words: Words): ChecklistItem {
  const isStillWarmingUp = story.findings.some(({ code, cause }) => code === 'drift' && cause === 'warm-up');
  return {
    tone: isStillWarmingUp ? 'caution' : 'right',
    text: story.say((texts) => (isStillWarmingUp ? texts.checklist.shortWarmUp : texts.tips.warmUp)),
    readings: listWarmUpEvidence(story, words),
  };
}

function buildEventsItem(story: RunStory, words: Words): ChecklistItem {
  const { wording } = story;
  const { evidence } = words;
  const isWorkMissed = wording.events === 'missedWork';
  const caveat = isWorkMissed ? 'missedWork' : hasMisleadingEvents(wording) ? 'eventsMislead' : undefined;
  return {
    tone: caveat ? 'caution' : 'right',
    text: story.say((texts) => (caveat ? texts.checklist[caveat] : texts.tips.events)),
    readings: listTimeBars(
      words,
      [evidence.timer, story.submitMs, 'cpu'],
      [evidence.events, story.eventMs, 'gpu'],
    ),
  };
}

function buildMedianItem(story: RunStory, { labels }: Words): ChecklistItem {
  const { clock, formatTime } = story;
  const hasSlowTail = hasFinding(story, 'slow-tail');
  const meanMs = mean(clock.samples ?? []);
  return {
    tone: hasSlowTail ? 'caution' : 'right',
    text: story.say((texts) => (hasSlowTail ? texts.checklist.slowTail : texts.tips.median)),
    samples: {
      clock,
      show: formatTime,
      caption: fillValue(labels.medianIs, formatTime(story.totalMs)),
      mean: mapDefined(meanMs, (ms) => ({ ms, caption: fillValue(labels.meanIs, formatTime(ms)) })),
    },
  };
}

function buildCureItem(story: RunStory, words: Words): ChecklistItem {
  const { card } = story.wording;
  return {
    tone: AUTOGRAD_TONES[card] ?? 'info',
    text: story.say((texts) => texts.cures[card].tip),
    readings: listCureEvidence(story, words),
  };
}

/**
 * Three tips hold for any call: warm up, use CUDA events, and take the median. The fourth is this call's own.
 */
export function listChecklistClaims(story: RunStory, words: Words): ChecklistItem[] {
  return [
    buildWarmUpItem(story, words),
    buildEventsItem(story, words),
    buildMedianItem(story, words),
    buildCureItem(story, words),
  ];
}
