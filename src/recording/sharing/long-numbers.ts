// A long number may be a phone, a card or an account. The probe's long_numbers.py has the same rules.

const MIN_DIGITS = 9;
/** A size is a power of two times a factor below this, or one less than that, as a mask or a limit is. */
const MAX_SIZE_FACTOR = 1024n;
const MIN_SIZE_UNIT = 2n ** 16n;

/** The digits of constants that kernels spell out, such as those of GELU and of common hashes. */
const CONSTANTS = [
  ...[Math.PI, 2 * Math.PI, Math.PI / 2, Math.E, Math.LN2, Math.LN10, Math.LOG2E, Math.SQRT2, Math.SQRT1_2],
  ...[2, 1 / 2, 4].map((factor) => Math.sqrt(factor / Math.PI)),
  ...[Math.log(2 * Math.PI), Math.log(2 * Math.PI) / 2, 1_000_000_007, 0x9e3779b9, 0x9e3779b1, 0xdeadbeef],
].map((constant) => extractSignificantDigits(String(constant)));
/** Spellings of one constant differ in how they round its last digits. */
const COMPARED_DIGITS = 14;

function extractSignificantDigits(decimal: string): string {
  return decimal.replace('.', '').replace(/^0+|0+$/g, '');
}

const isSize = (value: bigint) => {
  const unit = value & -value;
  return unit >= MIN_SIZE_UNIT && value / unit < MAX_SIZE_FACTOR;
};

/** Whether a Python literal, in any base or spelling, has many digits and is no ordinary size or constant. */
export function isLongNumber(literal: string): boolean {
  const plain = literal.toLowerCase().replace(/_|j$/g, '');
  if (/^0x[0f]*$|^0[ob]$/.test(plain)) return false;
  const decimal = /^0[xob]/.test(plain) ? BigInt(plain).toString() : plain.replace(/e.*/, '');
  const digits = extractSignificantDigits(decimal);
  if (digits.length < MIN_DIGITS || new Set(digits.slice(0, -1)).size === 1) return false;
  const start = digits.slice(0, -1).slice(0, COMPARED_DIGITS);
  if (CONSTANTS.some((constant) => constant.startsWith(start))) return false;
  const whole = /^(\d+)(\.0*)?$/.exec(decimal)?.[1];
  return whole === undefined || !(isSize(BigInt(whole)) || isSize(BigInt(whole) + 1n));
}
