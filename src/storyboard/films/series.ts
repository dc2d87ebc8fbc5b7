import type { CoverContent } from '../../parts/cover';
import type { LayoutKit } from '../../parts/layout-kit';
import type { Words } from '../../words';
import type { TextFormatter } from '../../words/placeholders';
import { type FilmDefinition, formatFindingNotices } from './film';
import { type PostDraft, formatPostCredits } from '../post';
import { listSideReadings } from '../../story/pair';
import { NEEDS_SERIES, type SeriesStory } from '../../story/series';
import { drawCurveChart } from '../scenes/curve-chart';
import { type Illustration, getCoverPicture, formatIllustrationPost } from '../scenes/illustration';

/** The texts of the cover and the post that state a series' main fact. */
const pickMainFactTexts = (series: SeriesStory, { series: { ranking, curve } }: Words) =>
  series.kind === 'ranking'
    ? { topic: ranking.topic, ...ranking.outcomes[series.outcome] }
    : { topic: curve.topics[series.curve.of], ...curve.shapes[series.shape] };

/** The cover: who won, over the two ends and their cause, or what the size does, over its curve. */
function buildSeriesCover(series: SeriesStory, kit: LayoutKit, why?: Illustration): CoverContent {
  const say = (line: 'topic' | 'lead' | 'punch') => series.say((it) => pickMainFactTexts(series, it)[line]);
  const hook = {
    topic: say('topic'),
    lead: say('lead'),
    punch: say('punch'),
    readings: listSideReadings(series.ends.sides),
  };
  if (series.kind === 'ranking') {
    const shortTopic = series.say((it) => it.series.ranking.shortTopic);
    return { ...hook, shortTopic, tone: series.tone, ...getCoverPicture(why) };
  }
  const gains = ['grows', 'levelsOff', 'timeFlat', 'timeHolds'].includes(series.shape);
  return { ...hook, tone: gains ? 'right' : 'caution', picture: drawCurveChart(series, kit, true) };
}

const MOST_SIZES = 12;

/** The main fact and its reason, then every measurement's figures. */
function draftSeriesPost(series: SeriesStory, lesson?: Illustration): PostDraft {
  const { credits, reason, analyses } = series;
  return (quote, brief) => {
    const say: TextFormatter = (pick) => series.say(pick, quote.name);
    const why =
      series.kind === 'curve'
        ? say((it) => it.series.curve.paces[series.pace].post)
        : !lesson && reason && say((it) => it.comparison.reasons[reason].post);
    const list =
      series.kind === 'curve'
        ? series.points
            .filter((_, at, all) => at === all.length - 1 || at % Math.ceil(all.length / MOST_SIZES) === 0)
            .map(({ name, time, shown }) => `• ${name}: ${[...new Set([time, shown])].join(', ')}`)
        : series.members.map(
            ({ name, shown, note }) => `• ${quote.name(name)}: ${shown}${note ? ` (${note})` : ''}`,
          );
    return [
      [say((it) => pickMainFactTexts(series, it).topic)],
      [[say((it) => pickMainFactTexts(series, it).post), why].filter(Boolean).join(' ')],
      quote.lesser([formatIllustrationPost(lesson, quote.name)], 2),
      list,
      formatPostCredits(credits, analyses.at(-1)?.[1].run.measuredAt, quote, brief),
    ];
  };
}

/** Several measurements: a ranking or a sweep's curve, and then its two ends on one scale. */
export const seriesFilm: FilmDefinition = {
  needs: NEEDS_SERIES,
  measuredAs: 'sweep',
  plan({ series }, kit, lessonOf) {
    if (!series) return undefined;
    const why = series.kind === 'curve' ? undefined : lessonOf('why');
    return {
      hook: buildSeriesCover(series, kit, why),
      acts: series.kind === 'curve' ? ['curve', 'after'] : ['ranking', 'why', 'after'],
      credits: series.credits,
      say: series.say,
      post: draftSeriesPost(series, why),
      findings: series.analyses.flatMap(([name, { diagnosis }]) =>
        formatFindingNotices(diagnosis.doubts, name),
      ),
    };
  },
};
