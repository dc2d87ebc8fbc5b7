import { isCloseCall } from '../../analysis/comparison';
import type { CoverContent } from '../../parts/cover';
import { SEPARATOR } from '../../parts/footer';
import type { LayoutKit } from '../../parts/layout-kit';
import type { Words } from '../../words';
import type { ActName } from '../acts';
import { type FilmDefinition, formatFindingNotices } from './film';
import { formatCodeBlock, type PostDraft, formatPostCredits, type PostFormatter } from '../post';
import { type ChangeStory, findConfirmedWinner } from '../../story/change';
import { listDifferenceClaims, hasSeveralDifferences } from '../../story/differences';
import { mapBoth, NEEDS_PAIR, type PairStory, listSideReadings } from '../../story/pair';
import type { Story } from '../../story/story';
import { type Illustration, getCoverPicture, formatIllustrationPost } from '../scenes/illustration';

/** The change, if the cover may credit the gain to it. A recorded switch may not be all that was changed. */
const findCreditedChange = ({ wording: story }: PairStory, change?: ChangeStory) =>
  story.outcome === 'faster' && change?.source !== 'switch' ? change : undefined;

const chooseTopicKey = (pair: PairStory, change?: ChangeStory) =>
  pair.wording.isOfTwoGpus ? 'gpuTopic' : findCreditedChange(pair, change) ? 'gainTopic' : 'topic';

/** The cover: the outcome, over the two times and their cause. A gain leads with the number of lines changed. */
function buildComparisonCover(pair: PairStory, change?: ChangeStory, why?: Illustration): CoverContent {
  const { wording: story, sides, say } = pair;
  const gain = findCreditedChange(pair, change);
  return {
    tone: story.tone,
    topic: say((it) => it.comparison[chooseTopicKey(pair, change)]),
    shortTopic: say((it) => it.comparison.shortTopic),
    lead:
      gain && gain.source !== 'sample'
        ? gain.say((it) => it.comparison.change[gain.count === 1 ? 'leadOfOne' : 'lead'])
        : say((it) => it.comparison.outcomes[story.outcome].lead),
    punch: say((it) => it.comparison.outcomes[story.outcome].punch),
    // Above a picture, each side has half of the cover's width, which holds only the first part of its heading.
    readings: listSideReadings(
      why ? mapBoth(sides, (it) => ({ ...it, heading: it.heading.slice(0, 1) })) : sides,
    ),
    ...getCoverPicture(why),
  };
}

/** The change for the post. A winner of --tune is plain code, to paste. Others are diffs, with no context if `brief`. */
function quoteChange({ source, lines, say }: ChangeStory, quote: PostFormatter, brief: boolean): string {
  const leftOut = say((it) => it.comparison.change.leftOutPost);
  const code = formatCodeBlock(
    'python',
    lines.map(({ text }) => text),
  );
  if (source === 'trial') return quote.code(code, leftOut);
  if (source === 'sample')
    return quote.code(`${say((it) => it.comparison.change.samplePost)}\n${code}`, leftOut);
  const isKept = (at: number) => !brief || lines[at]?.sign !== ' ';
  const rows = lines.flatMap(({ sign, text }, at) =>
    isKept(at) ? `${sign} ${text}` : isKept(at - 1) ? '  …' : [],
  );
  return quote[source === 'author' ? 'ownCode' : 'code'](formatCodeBlock('diff', rows), leftOut);
}

/** The outcome and its reason, the lines that changed, and then the trials or else what the files show. */
function draftComparisonPost(
  subject: PairStory,
  { change, trials }: Story,
  { words }: LayoutKit,
  why?: Illustration,
): PostDraft {
  const { wording: story, sides, credits } = subject;
  const { outcome, reason, noise } = story;
  const tried = findConfirmedWinner(subject) && trials;
  const claims = listDifferenceClaims(subject, words).map(({ text, readings = [] }) => {
    const figures = readings.map(({ name, shown }) => (readings.length > 1 ? shown : `${name} ${shown}`));
    return [`• ${text}`, figures.join(' → ')].filter(Boolean).join(': ');
  });

  return (quote, brief) => {
    const say = (pick: (words: Words['comparison']) => string) =>
      (change ?? subject).say((it) => pick(it.comparison), quote.name);
    const paragraph = [
      say((it) => it.outcomes[outcome].post),
      ...quote.lesser([reason && say((it) => it.reasons[reason].post), say((it) => it.noise[noise].post)]),
    ];
    const costs = change &&
      tried && [
        `${say((it) => it.change.outputs[change.output])}.`,
        change.isSlowToSetUp && say((it) => it.change.setupPost),
      ];
    const times = mapBoth(sides, ({ heading, clock, run, show, count }) => {
      const runs = run.sampleCount;
      const basis = runs && !brief ? ` (${words.counts.medianOf(count(runs), runs)})` : '';
      return `${heading.map(quote.name).join(SEPARATOR)}: ${show(clock.median)}${basis}`;
    });
    return [
      [say((it) => it[chooseTopicKey(subject, change)])],
      [paragraph.filter(Boolean).join(' ')],
      quote.lesser([formatIllustrationPost(why, quote.name)], 2),
      change ? [quoteChange(change, quote, brief), costs?.filter(Boolean).join(' ') ?? ''] : [],
      quote.lesser(
        tried
          ? [
              say((it) => it.trials.post),
              ...tried.trials.map(({ name, result }) => `• ${quote.name(name)}: ${result}`),
            ]
          : times,
        why ? 1 : 2,
      ),
      tried || (change && brief) ? [] : claims,
      formatPostCredits(credits, sides[1].run.measuredAt, quote, brief),
    ];
  };
}

/** Tells the author why the film claims no speed-up, if timing the two as a pair could settle it. */
function adviseOnPairing({ wording: story, comparison }: PairStory): string | undefined {
  if (story.outcome === 'unpaired')
    return 'One file is the second half of another pair, so the film claims no speed-up. Give it with its own first half, or time the two together with `regenerate --versus`.';
  if (comparison.paired || !['unlike', 'unclear'].includes(story.outcome)) return undefined;
  const why =
    story.outcome === 'unlike'
      ? 'Nothing shows that the two files did one task in like conditions'
      : 'The difference may be noise';
  return `${why}, so the film claims no speed-up. \`regenerate --versus\` times two versions together.`;
}

/** Four acts at most. Where the change in the code is known, its act replaces the least informative one. */
function chooseComparisonActs(
  pair: PairStory,
  { change, trials }: Story,
  { words }: LayoutKit,
  why?: Illustration,
): ActName[] {
  if (why && !isCloseCall(pair.comparison)) {
    if (findConfirmedWinner(pair) && trials?.trials.length !== 1) return ['why', 'trials', 'change'];
    if (change) return ['why', 'change', 'after'];
    // "after" plays the slow call too, so "before" is worth its time only if it has the GPU's pauses to show.
    return pair.sides[0].breakdown?.starved ? ['before', 'why', 'after'] : ['why', 'after'];
  }
  if (findConfirmedWinner(pair)) return ['before', 'trials', 'change', 'after'];
  if (!change) return ['before', 'after', 'samples', 'changes'];
  const acts: ActName[] = ['before', 'change', 'after'];
  if (isCloseCall(pair.comparison)) return [...acts, 'samples'];
  return hasSeveralDifferences(pair, words) ? [...acts, 'changes'] : acts;
}

/** Before and after: how much faster, whether that is more than noise, and why. */
export const comparisonFilm: FilmDefinition = {
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  plan(subjects, kit, lessonOf) {
    const { pair, change } = subjects;
    if (!pair) return undefined;
    const [advice, why] = [adviseOnPairing(pair), lessonOf('why')];
    if (advice) kit.warnings.add(advice);
    return {
      hook: buildComparisonCover(pair, change, why),
      acts: chooseComparisonActs(pair, subjects, kit, why),
      credits: pair.credits,
      say: (change ?? pair).say,
      post: draftComparisonPost(pair, subjects, kit, why),
      findings: pair.sides.flatMap(({ findings }, at) =>
        formatFindingNotices(findings, at === 0 ? 'before' : 'after'),
      ),
    };
  },
};
