// The series film: a ranking of several variants or the curve of a sweep, and then its two ends on one scale.
import type { CoverContent } from '../../parts/cover';
import type { LayoutKit } from '../../parts/layout-kit';
import type { ChangeStory } from '../../story/change';
import type { CurveStory } from '../../story/curve';
import { listSideReadings } from '../../story/pair';
import type { RankingStory } from '../../story/ranking';
import { NEEDS_SERIES } from '../../story/series';
import type { SeriesStory } from '../../story/story';
import type { Words } from '../../words';
import type { TextFormatter } from '../../words/placeholders';
import { formatChange } from '../post/code-change';
import {
  formatPostCredits,
  joinSentences,
  type PostDraft,
  type PostFormatter,
  retelling,
} from '../post/draft';
import { drawCurveChart } from '../scenes/curve-chart';
import { formatIllustrationPost, getCoverPicture, type Illustration } from '../scenes/illustration';
import { type FilmDefinition, formatFindingNotices } from './film';

/** With these shapes, a larger size gets more done in the same time, which is good news. */
const GAINING_SHAPES: CurveStory['shape'][] = ['grows', 'levelsOff', 'timeFlat', 'timeHolds'];
/** The post lists about this many sizes of a sweep at most. */
const MAX_LISTED_SIZES = 12;

/** Picks the texts in which the cover and the post say who won, or what the size does. */
function pickMainFactTexts(series: SeriesStory, words: Words) {
  const { ranking, curve } = words.series;
  return series.kind === 'ranking'
    ? { topic: ranking.topic, ...ranking.outcomes[series.outcome] }
    : { topic: curve.topics[series.curve.of], ...curve.shapes[series.shape] };
}

/** The cover shows the two ends of the series, over the curve of a sweep or an illustration of why the winner won. */
function buildSeriesCover(series: SeriesStory, kit: LayoutKit, illustration?: Illustration): CoverContent {
  const { say } = series;
  const cover = {
    topic: say((it) => pickMainFactTexts(series, it).topic),
    lead: say((it) => pickMainFactTexts(series, it).lead),
    punch: say((it) => pickMainFactTexts(series, it).punch),
    readings: listSideReadings(series.ends.sides),
  };
  if (series.kind === 'ranking') {
    const shortTopic = say((it) => it.series.ranking.shortTopic);
    return { ...cover, shortTopic, tone: series.tone, ...getCoverPicture(illustration) };
  }
  const tone = GAINING_SHAPES.includes(series.shape) ? 'right' : 'caution';
  return { ...cover, tone, picture: drawCurveChart(series, kit, true) };
}

/** Lists the points of a curve. A long sweep is thinned out evenly, and keeps its last point. */
function listPoints({ points }: CurveStory): string[] {
  const step = Math.ceil(points.length / MAX_LISTED_SIZES);
  return points
    .filter((_, index) => index % step === 0 || index === points.length - 1)
    .map(({ name, time, shown }) => (shown === time ? `• ${name}: ${time}` : `• ${name}: ${time}, ${shown}`));
}

function listMembers({ members }: RankingStory, format: PostFormatter): string[] {
  return members.map(
    ({ name, shown, note }) => `• ${format.name(name)}: ${shown}${note ? ` (${note})` : ''}`,
  );
}

/** Gives the reason for the main fact, unless an illustration has a paragraph of its own for that. */
function writeReason(series: SeriesStory, say: TextFormatter, illustration?: Illustration): string {
  if (series.kind === 'curve') return say((it) => it.series.curve.paces[series.pace].post);
  const { reason } = series.endsPair.wording;
  return reason && !illustration ? say((it) => it.comparison.reasons[reason].post) : '';
}

/** The post gives the main fact and its reason, the figures of each measurement, and then why the winner won. */
function draftSeriesPost(series: SeriesStory, illustration?: Illustration, change?: ChangeStory): PostDraft {
  const measuredAt = series.analyses.at(-1)?.[1].run.measuredAt;
  return (format, isBrief) => {
    const say: TextFormatter = (pick) => series.say(pick, format.name);
    const reason = writeReason(series, say, illustration);
    return [
      [say((it) => pickMainFactTexts(series, it).topic)],
      [joinSentences([say((it) => pickMainFactTexts(series, it).post), reason])],
      retelling(
        ['ranking', 'curve'],
        series.kind === 'curve' ? listPoints(series) : listMembers(series, format),
      ),
      retelling(['why'], format.optional([formatIllustrationPost(illustration, format.name)], 2)),
      retelling(['change'], change ? [formatChange(change, format, isBrief)] : []),
      formatPostCredits(series.credits, measuredAt, format, isBrief),
    ];
  };
}

export const seriesFilm: FilmDefinition = {
  needs: NEEDS_SERIES,
  measuredAs: 'sweep',
  plan({ series, change }, kit, findIllustration) {
    if (!series) return undefined;
    const illustration = series.kind === 'ranking' ? findIllustration('why') : undefined;
    return {
      cover: buildSeriesCover(series, kit, illustration),
      acts: series.kind === 'curve' ? ['curve', 'after'] : ['ranking', 'why', change ? 'change' : 'after'],
      credits: series.credits,
      say: series.say,
      post: draftSeriesPost(series, illustration, change),
      findings: series.analyses.flatMap(([name, { run, diagnosis }]) =>
        formatFindingNotices({ run, findings: diagnosis.doubts }, name),
      ),
    };
  },
};
