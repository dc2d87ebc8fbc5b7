// Finds addresses, hosts, data files, keys and long numbers in a text. The probe's private_text.py has the same rules.
import { isLongNumber } from './long-numbers';

export const MASK = '…';

/** These end the name of a host or of a data file, and hardly ever that of a layer. */
export const PRIVATE_ENDINGS =
  'com|org|edu|gov|io|ai|co|ru|cn|de|uk|biz|xyz|internal|intranet|corp|lan|localdomain|svc|example|' +
  'csv|tsv|jsonl?|parquet|arrow|txt|np[yz]|pth?|ckpt|safetensors|gguf|onnx|h5|hdf5|pkl|pickle|tfrecords?|' +
  'sqlite|tar|gz|zip|zst|jpe?g|png|tiff?|wav|flac|mp[34]|dcm|nii|xlsx?|docx?|pdf|ya?ml';
/** Long names in this field nearly always hold one of these, and random keys nearly never do. */
export const COMMON_STEMS =
  'attention|attn|norm|conv|embed|forward|backward|coder|linear|layer|block|former|pool|process|loss|kernel|' +
  'gemm|tion|model|head|size|func|data|tensor|config|output|input|image|text|token|scale|sampl|train|grad|' +
  'causal|masked|vision|backbone|quantiz|expert|router|multi|hybrid|dense|mobile|speech|wav2vec|mlp|moe|net|neck';
const COMMON_STEM = new RegExp(COMMON_STEMS, 'i');

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const isWord = (piece: string) =>
  /[a-z]/.test(piece) && /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}$/i.test(piece);

/** Whether an unbroken run of letters and digits is random, unlike "Conv2dNormActivation". */
export function isKey(run: string): boolean {
  if (/^(?=.*\d)(?=.*[a-f])[\da-f]{12,}$/i.test(run)) return true;
  if (run.length < 16 || /^[a-z]{0,12}[\dx]+$/.test(run)) return false;
  const words = (run.match(PIECE) ?? []).filter(isWord);
  const letters = words.join('').length;
  if (COMMON_STEM.test(run)) return run.length >= 32 && letters < run.length / 2;
  // Any other name must read as words in camel case.
  const hasRareLetters = (run.match(/[jqxz]/gi) ?? []).length > 2;
  return (
    !/[A-Z][a-z]/.test(run) || hasRareLetters || letters < 0.7 * run.length || letters < 4 * words.length
  );
}

type Rule = [what: string, pattern: RegExp, isPrivate?: (match: string) => boolean];

const LONG_NUMBERS: Rule = ['a long number', /\d{9,}/g, isLongNumber];
const RULES: Rule[] = [
  ['an address', /(?<![\p{L}\w.+-])[\p{L}\w.+-]+@[\p{L}\w.-]+/gu],
  ['an address', /(?<!\d)\d{1,3}(\.\d{1,3}){3}(?!\d)/g],
  ['an address', /(?<![\w:])([2f][\da-f]{3}:[\da-f:]*:[\da-f]*|([\da-f]{2}:){5}[\da-f]{2})(?![\w:])/gi],
  [
    'the name of a host or a file',
    new RegExp(String.raw`(?<![\p{L}\w.-])[\p{L}\w.-]+\.(${PRIVATE_ENDINGS})(?![a-z\d])[\p{L}\w.-]*`, 'giu'),
  ],
  ['a key', /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi],
  ['a key', /[a-z\d]{12,}/gi, isKey],
  LONG_NUMBERS,
];

/** A compiler's mangled symbol looks like keys and addresses throughout. */
const chooseRules = (text: string) =>
  /^(_Z[N\dL]\w*|\?[?\w$]+@[?\w$@<>]*)(\.kd)?$/.test(text) ? [LONG_NUMBERS] : RULES;

const applyRule = (text: string, [, pattern, isPrivate]: Rule) =>
  text.replace(pattern, (match) => (isPrivate?.(match) === false ? match : MASK));

export const maskPrivateText = (text: string): string => chooseRules(text).reduce(applyRule, text);

/** What a text may give away, such as "a key". */
export const findPrivateText = (text: string): string | undefined =>
  chooseRules(text).find((rule) => applyRule(text, rule) !== text)?.[0];

const PLAIN_SETTING = /^(True|False|[\d[\],.e -]){0,80}$/;
const LONG_NUMBER_OR_ADDRESS = /(?<![\d.])\d{9}|\.\d+\./;

/** Keeps an operator's setting such as "[2, 2]" or "True". Anything else may be the user's data, and is emptied. */
export function maskOperatorSetting(setting: unknown): string {
  const isPlain = typeof setting === 'string' && PLAIN_SETTING.test(setting);
  return isPlain && !LONG_NUMBER_OR_ADDRESS.test(setting) ? setting : '';
}
