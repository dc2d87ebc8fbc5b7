import type { Kit } from '../../parts/kit';
import { fitPost, provenanceOf } from '../post';
import type { Say } from '../../words/say';
import type { SeriesSubject } from '../subjects/series';
import { factOf } from './hook';

const MOST_SIZES = 12;

/** The main fact and its reason, then every measurement's figures. */
export function postOf(series: SeriesSubject, { warnings }: Kit) {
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
      list,
      provenanceOf(credits, analyses.at(-1)?.[1].run.measuredAt, quote, brief),
    ];
  });
}
