// Takes the comment, strings and long numbers out of a line of the user's code. The probe does this as it records, but older
// files hold the line as written. Without the lines around it, one that may start inside a string is dropped.
import { isLongNumber } from './long-numbers';
import { MASK, maskPrivateText } from './private-text';

/** The strings that stay. A test checks that the probe keeps the same ones. */
export const PYTORCH_WORDS =
  '|cpu|cuda(:\\d\\d?)?|meta|mean|batchmean|sum|prod|max|min|amax|amin|none|default|reduce-overhead|' +
  'max-autotune(-no-cudagraphs)?|inductor|eager|highest|high|medium|nearest|(bi|tri)?linear|bicubic|area|' +
  'constant|reflect|replicate|circular|zeros|same|valid|relu|gelu|tanh|floor|trunc|fro|-?inf';
const PYTORCH_WORD = new RegExp(`^(${PYTORCH_WORDS})$`);

/** Older probes cut a line off at this length, even inside a string. */
const CUT_LENGTH = 120;
const ABSURD_LENGTH = 2000;

const COMMENT_OR_STRING = /#.*|(\b[bfrtu]{1,2})?(["'])((?:\\.?|(?!\2)[^\\])*)(\2?)/gis;
const KEYWORD =
  /\b(and|as|assert|async|await|case|class|def|del|elif|else|except|for|from|if|import|in|is|lambda|match|not|or|raise|return|while|with|yield)\b/g;
/** Signs that a line is prose, once its strings and keywords are gone: stray marks, a path, adjacent words. */
const PROSE = /[?$`\n]|!(?!=)|:\/\/|\\.|^~?\/\S|[\w")\]}]\s+[\w{]|\w\s*["{]|["}]\w|\p{L}\s+\p{L}/u;

const NUMBER_OR_NAME =
  /(0x[\da-f_]+|0o[0-7_]+|0b[01_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d{1,3})?j?)(?![\d_])|\w+/gi;

const maskNumbersAndKeys = (code: string) =>
  code.replace(NUMBER_OR_NAME, (word, number?: string) => {
    if (number === undefined) return maskPrivateText(word);
    return isLongNumber(number) ? MASK : number;
  });

/** A line without its comment, strings and long numbers, or nothing if it may have begun inside a string. */
export function maskCodeLine(line: string): string | undefined {
  if (line.length > ABSURD_LENGTH) return undefined;
  const mayEndInString = line.length >= CUT_LENGTH || line.endsWith('\\');
  const doubts: boolean[] = [];
  const masked = line.replace(
    COMMENT_OR_STRING,
    (whole, prefix: string | undefined, quote: string | undefined, body: string, end: string, at: number) => {
      if (!quote) return '';
      // Three quotes may open a string or close one, and an f-string may hold its own quote inside braces.
      const isTriple = line.startsWith(quote.repeat(3), at + (prefix?.length ?? 0));
      const isInBraces = /[ft]/i.test(prefix ?? '') && body.split('{').length > body.split('}').length;
      doubts.push(isTriple || (end ? isInBraces : !mayEndInString));
      return end && PYTORCH_WORD.test(body) ? whole : `${prefix ?? ''}"…"`;
    },
  );
  const bare = masked.replace(COMMENT_OR_STRING, '""').replace(KEYWORD, '+').trim();
  return doubts.includes(true) || PROSE.test(bare)
    ? undefined
    : maskNumbersAndKeys(masked.trim()) || undefined;
}
