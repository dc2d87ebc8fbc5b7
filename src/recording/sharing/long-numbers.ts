// Tells a number that may be a phone's, a card's or an account's from the long numbers that are usual in GPU code:
// sizes and mathematical constants. The probe's long_numbers.py has the same rules.

const MIN_DIGITS = 9;
/** A size is a factor below MAX_SIZE_FACTOR times a power of two of at least MIN_SIZE_UNIT, such as 3 * 2 ** 30. */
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

function isSize(value: bigint): boolean {
  const largestPowerOfTwo = value & -value;
  return largestPowerOfTwo >= MIN_SIZE_UNIT && value / largestPowerOfTwo < MAX_SIZE_FACTOR;
}

/** Whether a Python literal, in any base or spelling, has many digits and is no ordinary size or constant. */
export function isLongNumber(literal: string): boolean {
  const plain = literal.toLowerCase().replace(/_|j$/g, '');
  const isBitMaskOrEmpty = /^0x[0f]*$|^0[ob]$/.test(plain);
  if (isBitMaskOrEmpty) return false;
  const decimal = /^0[xob]/.test(plain) ? BigInt(plain).toString() : plain.replace(/e.*/, '');
  const digits = extractSignificantDigits(decimal);
  if (digits.length < MIN_DIGITS) return false;
  // The last digit may be rounded, as in 0.666666667, so it is not compared.
  const exactDigits = digits.slice(0, -1);
  const repeatsOneDigit = new Set(exactDigits).size === 1;
  const isConstant = CONSTANTS.some((constant) => constant.startsWith(exactDigits.slice(0, COMPARED_DIGITS)));
  if (repeatsOneDigit || isConstant) return false;
  const integer = /^(\d+)(\.0*)?$/.exec(decimal)?.[1];
  // A limit is one less than a size, as 2147483647 is.
  return integer === undefined || !(isSize(BigInt(integer)) || isSize(BigInt(integer) + 1n));
}
