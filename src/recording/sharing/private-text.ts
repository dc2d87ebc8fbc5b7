// Finds addresses, hosts, data files, keys and long numbers in a text. The probe's private_text.py has the same rules.
import { isLongNumber } from './long-numbers';

export const MASK = '…';

/** These end the name of a host or of a data file, and hardly ever that of a layer. */
export const PRIVATE_ENDINGS =
  'com|org|edu|gov|io|ai|co|ru|cn|de|uk|biz|xyz|internal|intranet|corp|lan|localdomain|svc|example|' +
  'csv|tsv|jsonl?|parquet|arrow|txt|np[yz]|pth?|ckpt|safetensors|gguf|onnx|h5|hdf5|pkl|pickle|tfrecords?|' +
  'sqlite|tar|gz|zip|zst|jpe?g|png|tiff?|wav|flac|mp[34]|dcm|nii|xlsx?|docx?|pdf|ya?ml';
/** A long name in machine learning nearly always holds one of these stems, and a random key nearly never does. */
export const COMMON_STEMS =
  'attention|attn|norm|conv|embed|forward|backward|coder|linear|layer|block|former|pool|process|loss|kernel|' +
  'gemm|tion|model|head|size|func|data|tensor|config|output|input|image|text|token|scale|sampl|train|grad|' +
  'causal|masked|vision|backbone|quantiz|expert|router|multi|hybrid|dense|mobile|speech|wav2vec|mlp|moe|net|neck';
const COMMON_STEM = new RegExp(COMMON_STEMS, 'i');

/** Splits camel case: "Conv2dNorm" gives "Conv", "2", "d" and "Norm". */
const CAMEL_CASE_PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** Three letters or more, with a vowel, and without five consonants in a row. */
const PRONOUNCEABLE = /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}$/i;
const HEXADECIMAL_KEY = /^(?=.*\d)(?=.*[a-f])[\da-f]{12,}$/i;
/** Such as "tilesize128x128x32". */
const WORD_WITH_SIZES = /^[a-z]{0,12}[\dx]+$/;

const isWord = (piece: string) => /[a-z]/.test(piece) && PRONOUNCEABLE.test(piece);

/** Whether an unbroken run of letters and digits is random, unlike "Conv2dNormActivation". */
export function isKey(run: string): boolean {
  if (HEXADECIMAL_KEY.test(run)) return true;
  if (run.length < 16 || WORD_WITH_SIZES.test(run)) return false;
  const words = (run.match(CAMEL_CASE_PIECE) ?? []).filter(isWord);
  const lettersInWords = words.join('').length;
  // A very long key may hold a common stem by chance.
  if (COMMON_STEM.test(run)) return run.length >= 32 && lettersInWords < run.length / 2;
  // Any other name must be in camel case, and consist mostly of words of a usual length.
  const isCamelCase = /[A-Z][a-z]/.test(run);
  const hasRareLetters = (run.match(/[jqxz]/gi) ?? []).length > 2;
  const readsAsWords = lettersInWords >= 0.7 * run.length && lettersInWords >= 4 * words.length;
  return !isCamelCase || hasRareLetters || !readsAsWords;
}

interface Rule {
  /** What a match is, for a warning: "a key". */
  description: string;
  pattern: RegExp;
  /** Where this is given, only the matches that it accepts are private. */
  isPrivate?: (match: string) => boolean;
}

const EMAIL_ADDRESS = /(?<![\p{L}\w.+-])[\p{L}\w.+-]+@[\p{L}\w.-]+/gu;
const IPV4_ADDRESS = /(?<!\d)\d{1,3}(\.\d{1,3}){3}(?!\d)/g;
const IPV6_OR_MAC_ADDRESS =
  /(?<![\w:])([2f][\da-f]{3}:[\da-f:]*:[\da-f]*|([\da-f]{2}:){5}[\da-f]{2})(?![\w:])/gi;
const HOST_OR_FILE = new RegExp(
  String.raw`(?<![\p{L}\w.-])[\p{L}\w.-]+\.(${PRIVATE_ENDINGS})(?![a-z\d])[\p{L}\w.-]*`,
  'giu',
);
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

const LONG_NUMBER_RULE: Rule = { description: 'a long number', pattern: /\d{9,}/g, isPrivate: isLongNumber };
const RULES: Rule[] = [
  { description: 'an address', pattern: EMAIL_ADDRESS },
  { description: 'an address', pattern: IPV4_ADDRESS },
  { description: 'an address', pattern: IPV6_OR_MAC_ADDRESS },
  { description: 'the name of a host or a file', pattern: HOST_OR_FILE },
  { description: 'a key', pattern: UUID },
  { description: 'a key', pattern: /[a-z\d]{12,}/gi, isPrivate: isKey },
  LONG_NUMBER_RULE,
];

/** A symbol as GCC or MSVC mangles it. */
const MANGLED_SYMBOL = /^(_Z[N\dL]\w*|\?[?\w$]+@[?\w$@<>]*)(\.kd)?$/;

/** A mangled symbol looks like keys and addresses throughout, so only its long numbers are looked for. */
const chooseRules = (text: string) => (MANGLED_SYMBOL.test(text) ? [LONG_NUMBER_RULE] : RULES);

function applyRule(text: string, { pattern, isPrivate = () => true }: Rule): string {
  return text.replace(pattern, (match) => (isPrivate(match) ? MASK : match));
}

/** Replaces each private part of a text by MASK. */
export function maskPrivateText(text: string): string {
  return chooseRules(text).reduce(applyRule, text);
}

/** Says what a text may give away, such as "a key". It returns undefined if the text has no private part. */
export function findPrivateText(text: string): string | undefined {
  return chooseRules(text).find((rule) => applyRule(text, rule) !== text)?.description;
}

const PLAIN_SETTING = /^(True|False|[\d[\],.e -]){0,80}$/;
const LONG_NUMBER_OR_ADDRESS = /(?<![\d.])\d{9}|\.\d+\./;

/** Keeps an operator's setting such as "[2, 2]" or "True". Anything else may be the user's data, and is emptied. */
export function maskOperatorSetting(setting: unknown): string {
  const isPlain = typeof setting === 'string' && PLAIN_SETTING.test(setting);
  return isPlain && !LONG_NUMBER_OR_ADDRESS.test(setting) ? setting : '';
}
