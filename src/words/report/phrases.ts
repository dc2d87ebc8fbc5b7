// Small pieces of the report's English.
import { localized } from '../../common/localized';
import { plainText } from '../../common/plain-text';
import type { SyncSite } from '../../measurement/formats/measurement-v1';

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${localized(count, 'en', { maximumFractionDigits: 1 })} ${count === 1 ? singular : plural}`;
}

/** In whole percents, and never 100 or 0 for what is not quite all or nothing. */
export function wholePercent(share: number): string {
  if (share > 0 && share < 0.005) return 'under 1%';
  return share >= 0.995 && share < 1 ? 'over 99%' : `${Math.round(share * 100)}%`;
}

/** Such as "item() in GradScaler.step at train.py:30". */
export function placeOf({ file, line, inside, call }: SyncSite): string {
  const within = inside !== undefined && inside !== call ? ` in ${inside}` : '';
  return plainText(`${call ? `${call}()` : 'a wait'}${within} at ${file}:${line}`);
}

export const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join(' ');
