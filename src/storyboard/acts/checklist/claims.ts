// The three cards of the checklist: what each says, and the figures that stand beside it where they make its point.
import { hasFinding } from '../../../analysis/findings';
import { isSlowFirstCall } from '../../../analysis/clock-summary';
import type { Tone } from '../../../parts/captions';
import type { ChecklistItem } from '../../../parts/checklist';
import type { ColorName } from '../../../parts/colors';
import { createTimeReader, type Reading } from '../../../parts/readings';
import type { RunStory } from '../../../story/run';
import type { RunWording } from '../../../story/run-wording';
import type { Words } from '../../../words';
import { createTimeFormatter, formatWholeNumber } from '../../../words/figures';

type NamedTime = [name: string, ms: number | undefined, color: ColorName];

/** The last item has the tone "info", unless it is about autograd. Those items praise or blame the call. */
const AUTOGRAD_TONES: Partial<Record<RunWording['card'], Tone>> = {
  inference: 'right',
  training: 'right',
  'eval-no-grad': 'wrong',
  'no-grad': 'wrong',
  forgotEval: 'wrong',
};

/** Returns the times as figures, or none if any of them is unknown. The cards are too low for bars. */
function listTimes(words: Words, ...times: NamedTime[]): Reading[] {
  const knownMs = times.flatMap(([, ms]) => ms ?? []);
  if (knownMs.length < times.length) return [];
  const toReading = createTimeReader(createTimeFormatter(knownMs, words));
  return times.map((time) => ({ ...toReading(...time), amount: undefined }));
}

function listWarmUpEvidence({ run: { firstCallMs = 0 }, totalMs }: RunStory, words: Words): Reading[] {
  const { firstCall, later } = words.evidence;
  if (!isSlowFirstCall(firstCallMs, totalMs)) return [];
  return listTimes(words, [firstCall, firstCallMs, 'timer'], [later, totalMs, 'gpu']);
}

/** Names what was recorded as wrong for inference: autograd that is on, or a model in training mode. */
function listAutogradEvidence(story: RunStory, { evidence }: Words): Reading[] {
  const autograd: Reading = { name: evidence.autograd, shown: evidence.on, color: 'wrong' };
  const mode: Reading = { name: evidence.mode, shown: 'train', color: 'wrong' };
  return [
    ...(hasFinding(story, 'autograd-on') ? [autograd] : []),
    ...(story.run.autograd?.training ? [mode] : []),
  ];
}

/** The last item gives a cure, so its figures are those of the finding that the cure answers. */
function listCureEvidence(story: RunStory, words: Words): Reading[] {
  const { evidence } = words;
  const { card } = story.wording;
  const compareWithCall = (time: NamedTime) =>
    listTimes(words, [evidence.call, story.totalMs, 'accent'], time);

  if (card === 'training' || card === 'ifInference') return [];
  if (card in AUTOGRAD_TONES) return listAutogradEvidence(story, words);

  const finding = story.diagnosis.main;
  switch (finding?.code) {
    case 'hidden-sync':
      return compareWithCall([evidence.wait, finding.waitMs, 'timer']);
    case 'inconsistent-clocks': {
      const name = finding.longer === 'eventMs' ? evidence.events : evidence.timer;
      return listTimes(words, [name, finding.longerMs, 'accent'], [evidence.synced, finding.wallMs, 'timer']);
    }
    case 'missed-work':
      return listTimes(
        words,
        [evidence.events, finding.eventMs, 'event'],
        [evidence.synced, finding.wallMs, 'gpu'],
      );
    case 'shared-gpu':
      return finding.others
        ? [{ name: evidence.others, shown: formatWholeNumber(finding.others, words), color: 'text' }]
        : [];
    case 'output-differs':
    case 'launch-blocking':
    case 'profiled':
    case 'not-finite':
    case 'compiling':
    case 'slow-tail':
      return [];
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

/** The mean stands beside the median only where slow runs have pulled it away. Elsewhere the number of runs does. */
function buildMedianItem(story: RunStory, words: Words): ChecklistItem {
  const { evidence } = words;
  if (hasFinding(story, 'slow-tail'))
    return {
      tone: 'caution',
      text: story.say((texts) => texts.checklist.slowTail),
      readings: listTimes(
        words,
        [evidence.median, story.totalMs, 'gpu'],
        [evidence.mean, story.slowTail?.meanMs, 'timer'],
      ),
    };
  const { runs } = story.figures;
  return {
    tone: 'right',
    text: story.say((texts) => texts.tips.median),
    readings: runs ? [{ name: '', shown: runs, color: 'accent' }] : [],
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

/** Two tips hold for any call: warm up, and take the median. The third is this call's own. */
export function listChecklistClaims(story: RunStory, words: Words): ChecklistItem[] {
  return [buildWarmUpItem(story, words), buildMedianItem(story, words), buildCureItem(story, words)];
}
