// Small pieces of the report's English.
import { formatLocaleNumber } from '../../common/locale-number';
import { toPlainText } from '../../common/plain-text';
import { formatNumber } from '../../common/units';
import type { SyncSite } from '../../recording/schema/measurement';
import type { OperatorTotal } from '../../recording/timeline';

export function formatCountedNoun(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatLocaleNumber(count, 'en', { maximumFractionDigits: 1 })} ${count === 1 ? singular : plural}`;
}

/** In whole percents, and never 100 or 0 for what is not quite all or nothing. */
export function formatRoundedPercent(share: number): string {
  if (share > 0 && share < 0.005) return 'under 1%';
  return share >= 0.995 && share < 1 ? 'over 99%' : `${Math.round(share * 100)}%`;
}

/** Such as "item() in GradScaler.step at train.py:30". */
export function formatSyncSite({ file, line, inside, call }: SyncSite): string {
  const within = inside !== undefined && inside !== call ? ` in ${inside}` : '';
  return toPlainText(`${call ? `${call}()` : 'a wait'}${within} at ${file}:${line}`);
}

export const BOUND_NAMES = { compute: 'arithmetic', memory: 'memory' };

const LIST = new Intl.ListFormat('en-GB');
export const formatEnglishList = (items: string[]) => LIST.format(items);

export const joinReportSentences = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join(' ');

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function formatByteCount(count: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, count / 0.9995)) / 3));
  return `${formatNumber(count / 1000 ** power)} ${BYTE_UNITS[power] ?? ''}`;
}

const TYPE_NAMES: Record<string, string> = {
  float: 'fp32',
  double: 'fp64',
  'c10::Half': 'fp16',
  'c10::BFloat16': 'bf16',
};

/** Such as "bf16 4096×1024 by 1024×50257". Nothing where the shapes were not recorded. */
export function formatOperatorInputs({
  operator = '',
  shapes = [],
  types = [],
}: Pick<OperatorTotal, 'operator' | 'shapes' | 'types'>): string {
  // Such a product takes its bias first, and that is no factor.
  const first = /add(b?mm|mv)/.test(operator) ? 1 : 0;
  const tensors = shapes
    .flatMap((shape, at) => (at >= first && shape.length > 1 ? { shape, type: types[at] ?? '' } : []))
    .slice(0, 2);
  const type = tensors[0]?.type ?? '';
  const name = Object.hasOwn(TYPE_NAMES, type) ? TYPE_NAMES[type] : type.replace('c10::', '');
  return [name, [...new Set(tensors.map((it) => it.shape.join('×')))].join(' by ')].filter(Boolean).join(' ');
}
