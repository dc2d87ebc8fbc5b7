// An entry of a summary may have fields of the user's own, which no schema declares. Those that its name needs
// are shared, if they look like plain settings.
import type { JsonObject } from '../../common/json-values';
import { findDistinguishingKeys, isScalar } from '../read-summary';
import { findPrivateText } from './private-text';

const PLAIN_KEY = /^[\p{L}\d_. -]{1,32}$/u;
/** Such as "fp16", "channels last" or "2.1". A dot before a letter is refused, since files and hosts have one. */
const PLAIN_VALUE = /^(?!.*([a-z\d]{17}|\.\D))[\p{L}\d_.+ -]{1,24}$/iu;
const PRIVATE_KEY =
  /env|token|key|secret|passw|pwd|auth|cred|login|user|host|path|dir|(?<!pro)file|url|mail/i;

function isPlainSetting(value: unknown, key: string): boolean {
  if (!isScalar(value) || !PLAIN_KEY.test(key) || findPrivateText(key)) return false;
  if (typeof value === 'string')
    return !PRIVATE_KEY.test(key) && PLAIN_VALUE.test(value) && !findPrivateText(value);
  // A fraction is a setting whatever its length, but a whole number may be an account or a phone number.
  return !(Number.isInteger(value) && findPrivateText(String(value)));
}

/** For each entry, the settings that tell it from the others and that cannot be a path or a token. */
export function pickShareableSettings(entries: readonly JsonObject[]): JsonObject[] {
  const keys = findDistinguishingKeys(entries, isPlainSetting);
  return entries.map((entry) => Object.fromEntries(keys.map((key) => [key, entry[key]])));
}
