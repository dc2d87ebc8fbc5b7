import type { Hook } from '../parts/cover';
import type { Kit } from '../parts/kit';
import type { Words } from '../words';
import type { Say } from '../words/say';
import { type FilmRecipe, noticesOf } from './film';
import { type Draft, provenanceOf } from './post';
import { readingsOf } from './subjects/pair';
import { NEEDS_SERIES, type SeriesSubject } from './subjects/series';
import { chartOf } from './scenes/curve';
import { type Lesson, pictureOf, postOfLesson } from './scenes/drawn';

/** The texts of the cover and the post that state a series' main fact. */
const factOf = (series: SeriesSubject, { series: { ranking, curve } }: Words) =>
  series.kind === 'ranking'
    ? { topic: ranking.topic, ...ranking.outcomes[series.outcome] }
    : { topic: curve.topics[series.curve.of], ...curve.shapes[series.shape] };

/** The cover: who won, over the two ends and their cause, or what the size does, over its curve. */
function hookOf(series: SeriesSubject, kit: Kit, why?: Lesson): Hook {
  const say = (line: 'topic' | 'lead' | 'punch') => series.say((it) => factOf(series, it)[line]);
  const hook = {
    topic: say('topic'),
    lead: say('lead'),
    punch: say('punch'),
    readings: readingsOf(series.ends.sides),
  };
  if (series.kind === 'ranking') {
    const shortTopic = series.say((it) => it.series.ranking.shortTopic);
    return { ...hook, shortTopic, tone: series.tone, ...pictureOf(why) };
  }
  const gains = ['grows', 'levelsOff', 'timeFlat', 'timeHolds'].includes(series.shape);
  return { ...hook, tone: gains ? 'right' : 'caution', picture: chartOf(series, kit, true) };
}

const MOST_SIZES = 12;

/** The main fact and its reason, then every measurement's figures. */
function postOf(series: SeriesSubject, lesson?: Lesson): Draft {
  const { credits, reason, analyses } = series;
  return (quote, brief) => {
    const say: Say = (pick) => series.say(pick, quote.name);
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
      [say((it) => factOf(series, it).topic)],
      [[say((it) => factOf(series, it).post), why].filter(Boolean).join(' ')],
      quote.lesser([postOfLesson(lesson, quote.name)], 2),
      list,
      provenanceOf(credits, analyses.at(-1)?.[1].run.measuredAt, quote, brief),
    ];
  };
}

/** Several measurements: a ranking or a sweep's curve, and then its two ends on one scale. */
export const series: FilmRecipe = {
  needs: NEEDS_SERIES,
  measuredAs: 'sweep',
  make({ series }, kit, lessonOf) {
    if (!series) return undefined;
    const why = series.kind === 'curve' ? undefined : lessonOf('why');
    return {
      hook: hookOf(series, kit, why),
      acts: series.kind === 'curve' ? ['curve', 'after'] : ['ranking', 'why', 'after'],
      credits: series.credits,
      say: series.say,
      post: postOf(series, why),
      findings: series.analyses.flatMap(([name, { diagnosis }]) => noticesOf(diagnosis.doubts, name)),
    };
  },
};
