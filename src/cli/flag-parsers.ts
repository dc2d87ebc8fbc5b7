// Turns the text of a flag into its value, or says what it must be.
import { InvalidArgumentError } from 'commander';

export function createNumberParser(holds: (value: number) => boolean, expected: string) {
  return (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER && holds(value)) return value;
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

export function createTextParser(pattern: RegExp, fault: string) {
  return (text: string): string => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(fault);
  };
}

export const parseNonEmpty = createTextParser(/\S/, 'It must not be empty.');

export const createCountParser = (most: number, what = '') =>
  createNumberParser(
    (it) => Number.isInteger(it) && it >= 1 && it <= most,
    `a whole number from 1 to ${most}${what}`,
  );

export const parsePercentage = (text: string) =>
  createNumberParser((it) => it >= 0, 'a percentage, 0 or more')(text.replace(/%$/, ''));
