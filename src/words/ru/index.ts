import type { en } from '../en';
import type { Grammar } from '../grammar';
import { change, trials } from './change';
import { comparison } from './comparison';
import { cures } from './cures';
import { explainer } from './explainer';
import { labels } from './labels';
import { layers } from './layers';
import { limit } from './limit';
import { profile } from './profile';
import { series } from './series';
import { why } from './why';

const plural = new Intl.PluralRules('ru');

const counted = (one: string, few: string, many: string) => (shown: string, count: number) =>
  `${shown} ${{ one, many }[plural.select(count) as string] ?? few}`;

const grammar: Grammar = {
  notation: { tag: 'ru', units: { us: 'мкс', ms: 'мс', s: 'с' } },
  // В 2 раза, в 8,8 раза, но в 5 раз, в 21 раз.
  factor: (ratio, value) => `в ${counted('раз', 'раза', 'раз')(ratio, value)}`,
  byPercent: (shown) => `на ${shown}%`,
  counts: {
    kernels: counted('кернел', 'кернела', 'кернелов'),
    runs: counted('прогон', 'прогона', 'прогонов'),
    lines: counted('строка', 'строки', 'строк'),
    cures: counted('правка', 'правки', 'правок'),
    times: counted('раз', 'раза', 'раз'),
    variants: counted('вариант', 'варианта', 'вариантов'),
    medianOf: (shown, count) =>
      count === 1 ? 'один прогон' : `медиана ${counted('прогона', 'прогонов', 'прогонов')(shown, count)}`,
  },
};

export const ru: typeof en = {
  grammar,
  texts: {
    ...explainer,
    cures,
    profile,
    layers,
    limit,
    why,
    comparison: { ...comparison, trials, change },
    series,
    ...labels,
  },
};
