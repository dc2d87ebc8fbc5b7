// The Russian texts and grammar.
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

const pluralRules = new Intl.PluralRules('ru');

/** A Russian noun has three forms after a number: as after 1, after 2 and after 5. */
function pluralize(one: string, few: string, many: string) {
  // `Intl` calls a fraction "other", and it takes the same form as 2.
  const forms: Partial<Record<Intl.LDMLPluralRule, string>> = { one, many };
  return (formatted: string, count: number) => `${formatted} ${forms[pluralRules.select(count)] ?? few}`;
}

const grammar: Grammar = {
  notation: { tag: 'ru', units: { us: 'мкс', ms: 'мс', s: 'с' } },
  // For example "в 2 раза" and "в 8,8 раза", but "в 5 раз" and "в 21 раз".
  factor: (ratio, value) => `в ${pluralize('раз', 'раза', 'раз')(ratio, value)}`,
  byPercent: (formatted) => `на ${formatted}%`,
  counts: {
    kernels: pluralize('кернел', 'кернела', 'кернелов'),
    runs: pluralize('прогон', 'прогона', 'прогонов'),
    lines: pluralize('строка', 'строки', 'строк'),
    cures: pluralize('правка', 'правки', 'правок'),
    times: pluralize('раз', 'раза', 'раз'),
    products: pluralize('умножение', 'умножения', 'умножений'),
    variants: pluralize('вариант', 'варианта', 'вариантов'),
    medianOf: (formatted, count) =>
      count === 1
        ? 'один прогон'
        : `медиана ${pluralize('прогона', 'прогонов', 'прогонов')(formatted, count)}`,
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
