// Parsers that turn the text of a flag into its value, or tell Commander what the value must be.
import { InvalidArgumentError } from 'commander';

/** `expected` completes the sentence "It must be …". */
export function createNumberParser(isValid: (value: number) => boolean, expected: string) {
  return (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER && isValid(value)) return value;
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

export function createTextParser(pattern: RegExp, message: string) {
  return (text: string): string => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(message);
  };
}

/** `reason` follows the limit in the message, as in "from 1 to 8, the cores here". */
export function createCountParser(max: number, reason = '') {
  const isValid = (value: number) => Number.isInteger(value) && value >= 1 && value <= max;
  return createNumberParser(isValid, `a whole number from 1 to ${max}${reason}`);
}

export const parseNonEmpty = createTextParser(/\S/, 'It must not be empty.');

export function parsePercentage(text: string): number {
  const parseNumber = createNumberParser((value) => value >= 0, 'a percentage, 0 or more');
  return parseNumber(text.replace(/%$/, ''));
}
