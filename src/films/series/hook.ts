import type { Hook } from '../../parts/cover';
import type { Words } from '../../words';
import { readingsOf } from '../subjects/pair';
import type { SeriesSubject } from '../subjects/series';

/** The texts of the cover and the post that state a series' main fact. */
export const factOf = (series: SeriesSubject, { series: { ranking, curve } }: Words) =>
  series.kind === 'ranking'
    ? { topic: ranking.topic, ...ranking.outcomes[series.outcome] }
    : { topic: curve.topics[series.curve.of], ...curve.shapes[series.shape] };

/** The cover: who won, or what the size does, over the two bars that show it. */
export function hookOf(series: SeriesSubject): Hook {
  const say = (line: 'topic' | 'lead' | 'punch') => series.say((it) => factOf(series, it)[line]);
  const lines = { topic: say('topic'), lead: say('lead'), punch: say('punch') };
  if (series.kind === 'ranking')
    return { ...lines, tone: series.tone, readings: readingsOf(series.ends.sides) };
  const gains = ['grows', 'levelsOff', 'timeFlat', 'timeHolds'].includes(series.shape);
  return { ...lines, tone: gains ? 'right' : 'caution', readings: series.contrast };
}
