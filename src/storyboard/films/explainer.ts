import { judgeUnsyncedTimer } from '../../analysis/clock-pattern';
import type { Tone } from '../../parts/captions';
import type { CoverContent } from '../../parts/cover';
import type { LayoutKit } from '../../parts/layout-kit';
import { type Reading, createTimeReader } from '../../parts/readings';
import type { Words } from '../../words';
import type { TextFormatter } from '../../words/placeholders';
import { type FilmDefinition, formatFindingNotices } from './film';
import { formatCodeBlock, type PostDraft, formatPostCredits } from '../post';
import { chooseFirst } from '../../story/choose-first';
import { NEEDS_RUN, type RunStory } from '../../story/run';
import { hasMisleadingEvents } from '../../story/run-wording';
import { buildPostSnippet, LONG_CALL_STAND_IN } from '../../story/snippets';

/** The cover: the main fact, over the two times that show it. */
function buildExplainerCover(subject: RunStory, { readings: names }: Words): CoverContent {
  const { wording: story, say, show } = subject;
  const reading = createTimeReader(show);
  const timer = reading(names.timerNoSync, subject.submit, 'cpu');
  const events = reading(subject.isAllWork ? names.actualTime : names.startToEnd, subject.event, 'gpu');
  const whole = reading(names.wholeCall, subject.whole, 'gpu');
  const gpu = reading(names.gpuWorks, subject.busy, 'gpu');
  const waiting = reading(names.cpuWaits, subject.wait, 'timer');

  const hooks: Record<typeof story.cover, [Tone, Reading, Reading]> = {
    timerLies: ['wrong', timer, events],
    timerAgrees: ['caution', timer, events],
    timerDiffers: ['caution', timer, events],
    gpuIdle: ['caution', { ...whole, color: 'cpu' }, gpu],
    // Removing a cheap sync gains little, and a long bar for its wait would suggest otherwise.
    hiddenSync:
      story.call === 'cheapSync' ? ['caution', { ...whole, color: 'cpu' }, gpu] : ['caution', waiting, whole],
    blockingCopy: ['caution', waiting, whole],
    missedWork: ['wrong', { ...events, color: 'timer' }, whole],
    noGpuWork: ['wrong', { ...timer, name: names.cpuWorks }, gpu],
    tooShort:
      subject.busy === undefined
        ? ['caution', timer, events]
        : ['caution', { ...events, color: 'timer' }, gpu],
    slowTail: ['caution', { ...whole, name: names.median }, reading(names.mean, subject.mean, 'timer')],
    inconsistent: [
      'caution',
      subject.submit > subject.event ? timer : events,
      reading(names.timerSynced, subject.wall, 'timer'),
    ],
  };
  const [tone, ...readings] = hooks[story.cover];
  return {
    tone,
    topic: say((it) => it.topic),
    lead: say((it) => it.cover[story.cover].lead),
    punch: say((it) => it.cover[story.cover].punch),
    readings,
  };
}

/** What the call does, what the timer made of it, why events do better, and the cure. */
function draftExplainerPost(subject: RunStory, { words, sayWith }: LayoutKit): PostDraft {
  const { wording: story, fullCredits: credits, gpu, workload } = subject;
  const { sampleCount, measuredAt } = subject.run;
  const misleads = story.events === 'missedWork' || hasMisleadingEvents(story);
  const why = chooseFirst<Exclude<keyof Words['post'], 'snippet'>>(
    [
      ['eventsMislead', misleads],
      ['whyEventsShort', judgeUnsyncedTimer(subject.wall, subject.event) !== 'agrees'],
      ['whyEventsIdle', subject.found('gpu-idle')],
    ],
    'whyEvents',
  );
  const tips = (Object.keys(words.tips) as (keyof Words['tips'])[]).filter(
    (tip) => subject.mode !== 'training' || !['eval', 'noGrad'].includes(tip),
  );

  return (quote, brief) => {
    const say: TextFormatter = (pick) => subject.say(pick, quote.name);
    const paragraph = [
      say((it) => it.call[story.call].post),
      say((it) => it.timer[story.timer].post),
      say((it) => it.post[why]),
      ...[...new Set([story.card, ...story.cures.slice(0, brief ? 1 : 2)])].map((key) =>
        say((it) => it.cures[key].post),
      ),
    ];
    const basis = sampleCount ? [words.counts.medianOf(subject.count(sampleCount), sampleCount)] : [];
    const names = gpu ? [gpu, workload] : [workload];
    const calls = [subject.code, `${LONG_CALL_STAND_IN}  # ${words.comments.longCall}`];
    const snippet = quote.code(
      ...calls.map((code) => formatCodeBlock('python', buildPostSnippet(subject, code, words))),
    );
    return [
      [say((it) => it.topic)],
      [paragraph.filter(Boolean).join(' ')],
      tips
        .map((tip) => say((it) => it.tips[tip]))
        .filter(Boolean)
        .map((tip, index) => `${index + 1}. ${tip}`),
      [sayWith({ ...subject.figures, snippet })((it) => it.post.snippet, quote.name)],
      formatPostCredits(
        { ...credits, names, caveats: [...basis, ...credits.caveats] },
        measuredAt,
        quote,
        brief,
      ),
    ];
  };
}

const TRY_PROFILE =
  'Hint: both timers agree on this call, so the explainer has little to show. To see why it is slow, set --film or the "film" prop to profile.';

/** How to time GPU code, told with one measurement. */
export const explainerFilm: FilmDefinition = {
  needs: NEEDS_RUN,
  plan: ({ run, profile }, kit) =>
    run && {
      hook: buildExplainerCover(run, kit.words),
      acts: ['call', 'timer', 'events', 'checklist'],
      credits: run.fullCredits,
      say: run.say,
      post: draftExplainerPost(run, kit),
      findings: [
        ...(profile && run.timer === 'agrees' ? [TRY_PROFILE] : []),
        ...formatFindingNotices(run.findings),
      ],
    },
};
