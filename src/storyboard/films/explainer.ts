// The explainer film: how to time GPU code, told with one measurement.
import { hasFinding } from '../../analysis/findings';
import type { Tone } from '../../parts/captions';
import type { CoverContent } from '../../parts/cover';
import type { Credits } from '../../parts/footer';
import type { LayoutKit } from '../../parts/layout-kit';
import { createTimeReader, type Reading } from '../../parts/readings';
import { NEEDS_RUN, type RunStory } from '../../story/run';
import { areEventsEnough, type RunWording } from '../../story/run-wording';
import { buildPostSnippet, LONG_CALL_STAND_IN } from '../../story/snippets';
import type { Words } from '../../words';
import { formatCounted } from '../../words/figures';
import type { TextFormatter } from '../../words/placeholders';
import { formatPostCredits, joinSentences, type PostDraft, retelling } from '../post/draft';
import { formatCodeBlock } from '../post/markup';
import { type FilmDefinition, formatFindingNotices } from './film';

/** The cover states the main fact over two bars, which are the two times that show it. */
function buildExplainerCover(story: RunStory, { readings: labels }: Words): CoverContent {
  const { wording, say } = story;
  const readTime = createTimeReader(story.formatTime);
  const timer = readTime(labels.timerNoSync, story.submitMs, 'cpu');
  const events = readTime(story.isAllGpuWork ? labels.actualTime : labels.startToEnd, story.eventMs, 'gpu');
  const whole = readTime(labels.wholeCall, story.totalMs, 'gpu');
  const gpu = readTime(labels.gpuWorks, story.busyMs, 'gpu');
  const wait = readTime(labels.cpuWaits, story.breakdown?.hiddenSync?.waitMs, 'timer');
  const wholeOnCpu: Reading = { ...whole, color: 'cpu' };
  const misleadingEvents: Reading = { ...events, color: 'timer' };

  const covers: Record<RunWording['cover'], [Tone, Reading, Reading]> = {
    timerLies: ['wrong', timer, events],
    timerAgrees: ['caution', timer, events],
    timerDiffers: ['caution', timer, events],
    gpuIdle: ['caution', wholeOnCpu, gpu],
    // Removing a cheap sync gains little, and a long bar for its wait would suggest otherwise.
    hiddenSync: wording.call === 'cheapSync' ? ['caution', wholeOnCpu, gpu] : ['caution', wait, whole],
    blockingCopy: ['caution', wait, whole],
    missedWork: ['wrong', misleadingEvents, whole],
    noGpuWork: ['wrong', { ...timer, name: labels.cpuWorks }, gpu],
    tooShort: story.busyMs === undefined ? ['caution', timer, events] : ['caution', misleadingEvents, gpu],
    slowTail: [
      'caution',
      { ...whole, name: labels.median },
      readTime(labels.mean, story.slowTail?.meanMs, 'timer'),
    ],
    inconsistent: [
      'caution',
      story.submitMs > story.eventMs ? timer : events,
      readTime(labels.timerSynced, story.wallMs, 'timer'),
    ],
  };
  const [tone, ...readings] = covers[wording.cover];
  return {
    tone,
    topic: say((it) => it.topic),
    lead: say((it) => it.cover[wording.cover].lead),
    punch: say((it) => it.cover[wording.cover].punch),
    readings,
  };
}

/** Chooses the sentence that says why CUDA events do better than a timer, or why they do not here. */
function chooseEventsSentence(story: RunStory): Exclude<keyof Words['post'], 'snippet'> {
  if (!areEventsEnough(story.wording)) return 'eventsMislead';
  if (!story.eventsMatchWall) return 'whyEventsShort';
  return hasFinding(story, 'gpu-idle') ? 'whyEventsIdle' : 'whyEvents';
}

/** A busy GPU often runs at its power limit, which does not bear on how to time it. Scatter in the times does. */
function listCredits({ credits, fullCredits }: RunStory): Credits {
  return { ...credits, minorCaveats: fullCredits.minorCaveats };
}

/** The post says what the call does, what the timer read and why events do better. Tips and a benchmark follow. */
function draftExplainerPost(story: RunStory, { words, sayWith }: LayoutKit): PostDraft {
  const { wording, gpu, workload } = story;
  const byline = listCredits(story);
  const { sampleCount, measuredAt } = story.run;
  const allTips = Object.keys(words.tips) as (keyof Words['tips'])[];
  const tipKeys =
    story.mode === 'training' ? allTips.filter((it) => it !== 'eval' && it !== 'noGrad') : allTips;
  const sampleNotes = sampleCount ? [formatCounted(sampleCount, 'medianOf', words)] : [];
  // The post has room for the GPU's full name, which the footer shortens.
  const names = gpu ? [gpu, workload] : [workload];
  const credits = { ...byline, names, caveats: [...sampleNotes, ...byline.caveats] };

  return (format, isBrief) => {
    const say: TextFormatter = (pick) => story.say(pick, format.name);
    const cureKeys = new Set([wording.card, ...wording.cures.slice(0, isBrief ? 1 : 2)]);
    const explanation = joinSentences([
      say((it) => it.call[wording.call].post),
      say((it) => it.timer[wording.timer].post),
      say((it) => it.post[chooseEventsSentence(story)]),
      ...[...cureKeys].map((key) => say((it) => it.cures[key].post)),
    ]);
    const timedLines = [story.code, `${LONG_CALL_STAND_IN}  # ${words.comments.longCall}`];
    const snippet = format.code(
      ...timedLines.map((line) => formatCodeBlock('python', buildPostSnippet(story, line, words))),
    );
    const topic = say((it) => it.topic);
    const tips = tipKeys.map((key) => say((it) => it.tips[key])).filter(Boolean);
    return [
      [topic],
      retelling(['call', 'timer', 'events'], [explanation]),
      retelling(
        ['checklist'],
        tips.map((tip, index) => `${index + 1}. ${tip}`),
      ),
      [sayWith({ ...story.figures, snippet })((it) => it.post.snippet, format.name)],
      formatPostCredits(credits, measuredAt, format, isBrief),
    ];
  };
}

const PROFILE_HINT =
  'Hint: both timers agree on this call, so the explainer has little to show. To see why it is slow, set --film or the "film" prop to profile.';

export const explainerFilm: FilmDefinition = {
  needs: NEEDS_RUN,
  plan({ run, profile }, kit) {
    if (!run) return undefined;
    const hints = profile && run.timer === 'agrees' ? [PROFILE_HINT] : [];
    return {
      cover: buildExplainerCover(run, kit.words),
      acts: ['call', 'timer', 'events', 'checklist'],
      credits: listCredits(run),
      say: run.say,
      post: draftExplainerPost(run, kit),
      findings: [...hints, ...formatFindingNotices(run)],
    };
  },
};
