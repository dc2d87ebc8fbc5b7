import type { Hook } from '../parts/cover';
import type { Kit } from '../parts/kit';
import type { Words } from '../words';
import type { Say } from '../words/say';
import { type FilmRecipe, noticesOf } from './film';
import { fitPost, provenanceOf } from './post';
import { readingsOf } from './subjects/pair';
import { NEEDS_SERIES, type SeriesSubject } from './subjects/series';
import { type Lesson, postOfLesson } from './scenes/drawn';

/** The texts of the cover and the post that state a series' main fact. */
const factOf = (series: SeriesSubject, { series: { ranking, curve } }: Words) =>
  series.kind === 'ranking'
    ? { topic: ranking.topic, ...ranking.outcomes[series.outcome] }
    : { topic: curve.topics[series.curve.of], ...curve.shapes[series.shape] };

/** The cover: who won, or what the size does, over the two bars that show it. */
function hookOf(series: SeriesSubject): Hook {
  const say = (line: 'topic' | 'lead' | 'punch') => series.say((it) => factOf(series, it)[line]);
  const lines = { topic: say('topic'), lead: say('lead'), punch: say('punch') };
  if (series.kind === 'ranking')
    return { ...lines, tone: series.tone, readings: readingsOf(series.ends.sides) };
  const gains = ['grows', 'levelsOff', 'timeFlat', 'timeHolds'].includes(series.shape);
  return { ...lines, tone: gains ? 'right' : 'caution', readings: series.contrast };
}

const MOST_SIZES = 12;

/** The main fact and its reason, then every measurement's figures. */
function postOf(series: SeriesSubject, { warnings }: Kit, lesson?: Lesson) {
  const { credits, reason, analyses } = series;
  return fitPost(warnings, (quote, brief) => {
    const say: Say = (pick) => series.say(pick, quote.name);
    const why =
      series.kind === 'curve'
        ? say((it) => it.series.curve.paces[series.pace].post)
        : reason && say((it) => it.comparison.reasons[reason].post);
    const list =
      series.kind === 'curve'
        ? series.points
            .filter((_, at, all) => at === all.length - 1 || at % Math.ceil(all.length / MOST_SIZES) === 0)
            .map(({ name, time, shown }) => `• ${name}: ${[...new Set([time, shown])].join(', ')}`)
        : series.members.map(
            ({ name, shown, note }) => `• ${quote.name(name)}: ${shown}${note ? ` (${note})` : ''}`,
          );
    return [
      [say((it) => factOf(series, it).topic)],
      [[say((it) => factOf(series, it).post), why].filter(Boolean).join(' ')],
      quote.lesser([postOfLesson(lesson, quote.name)], 2),
      list,
      provenanceOf(credits, analyses.at(-1)?.[1].run.measuredAt, quote, brief),
    ];
  });
}

/** Several measurements: a ranking or a sweep's curve, and then its two ends on one scale. */
export const series: FilmRecipe = {
  needs: NEEDS_SERIES,
  measuredAs: 'sweep',
  make: ({ series }, kit, lessonOf) =>
    series && {
      hook: hookOf(series),
      acts: series.kind === 'curve' ? ['curve', 'after'] : ['ranking', 'why', 'after'],
      credits: series.credits,
      post: postOf(series, kit, series.kind === 'curve' ? undefined : lessonOf('why')),
      findings: series.analyses.flatMap(([name, { diagnosis }]) => noticesOf(diagnosis.doubts, name)),
    },
};
