// Turns the text of a flag into its value, or says what it must be.
import { InvalidArgumentError } from 'commander';

export function numberThat(holds: (value: number) => boolean, expected: string) {
  return (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER && holds(value)) return value;
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

export function textLike(pattern: RegExp, fault: string) {
  return (text: string): string => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(fault);
  };
}

export const nonEmpty = textLike(/\S/, 'It must not be empty.');

export const upTo = (most: number, what = '') =>
  numberThat(
    (it) => Number.isInteger(it) && it >= 1 && it <= most,
    `a whole number from 1 to ${most}${what}`,
  );

export const percentage = (text: string) =>
  numberThat((it) => it >= 0, 'a percentage, 0 or more')(text.replace(/%$/, ''));
