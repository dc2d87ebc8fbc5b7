// Takes the comment, the strings and the long numbers out of a line of the user's code. The probe does this as it
// records, but older files hold the line as it was written. The lines around it are not known here, so a line that
// may have begun inside a string is dropped.
import { isLongNumber } from './long-numbers';
import { MASK, maskPrivateText } from './private-text';

/** The strings that are kept, because they are PyTorch's own. A test checks that the probe keeps the same ones. */
export const PYTORCH_WORDS =
  '|cpu|cuda(:\\d\\d?)?|meta|mean|batchmean|sum|prod|max|min|amax|amin|none|default|reduce-overhead|' +
  'max-autotune(-no-cudagraphs)?|inductor|eager|highest|high|medium|nearest|(bi|tri)?linear|bicubic|area|' +
  'constant|reflect|replicate|circular|zeros|same|valid|relu|gelu|tanh|floor|trunc|fro|-?inf';
const PYTORCH_WORD = new RegExp(`^(${PYTORCH_WORDS})$`);

/** Older probes cut a line off at this length, even inside a string. */
const CUT_LENGTH = 120;
/** No probe wrote a longer line, and the patterns below would be slow on one. */
const MAX_LENGTH = 2000;

/** A comment, or a string with four groups: its prefix, its quote, its content, and its closing quote if it has one. */
const COMMENT_OR_STRING = /#.*|(\b[bfrtu]{1,2})?(["'])((?:\\.?|(?!\2)[^\\])*)(\2?)/gis;
const KEYWORD =
  /\b(and|as|assert|async|await|case|class|def|del|elif|else|except|for|from|if|import|in|is|lambda|match|not|or|raise|return|while|with|yield)\b/g;
/** What Python code never has outside its strings and keywords: stray marks, a path, or two words in a row. */
const SIGN_OF_PROSE = /[?$`\n]|!(?!=)|:\/\/|\\.|^~?\/\S|[\w")\]}]\s+[\w{]|\w\s*["{]|["}]\w|\p{L}\s+\p{L}/u;
/** A number, which the group captures, or else a name. */
const NUMBER_OR_NAME =
  /(0x[\da-f_]+|0o[0-7_]+|0b[01_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d{1,3})?j?)(?![\d_])|\w+/gi;

/** Whether the quotes of a line leave in doubt which parts of it are code. */
function hasDoubtfulQuotes(line: string): boolean {
  const mayEndInString = line.length >= CUT_LENGTH || line.endsWith('\\');
  return [...line.matchAll(COMMENT_OR_STRING)].some((match) => {
    const [, prefix = '', quote, content = '', closingQuote] = match;
    if (!quote) return false;
    // Three quotes may open a string, or close one that began on an earlier line.
    if (line.startsWith(quote.repeat(3), match.index + prefix.length)) return true;
    if (!closingQuote) return !mayEndInString;
    // An f-string may hold its own quote inside braces, so an open brace means that it has not ended.
    return /[ft]/i.test(prefix) && content.split('{').length > content.split('}').length;
  });
}

function maskCommentAndStrings(line: string): string {
  return line.replace(
    COMMENT_OR_STRING,
    (whole, prefix: string | undefined, quote: string | undefined, content: string, closingQuote: string) => {
      if (!quote) return '';
      return closingQuote && PYTORCH_WORD.test(content) ? whole : `${prefix ?? ''}"${MASK}"`;
    },
  );
}

/** A line from the middle of a long string has no quotes, but it reads as prose and not as code. */
function isProse(line: string): boolean {
  return SIGN_OF_PROSE.test(line.replace(COMMENT_OR_STRING, '""').replace(KEYWORD, '+').trim());
}

function maskNumbersAndKeys(code: string): string {
  return code.replace(NUMBER_OR_NAME, (word, number?: string) => {
    if (number === undefined) return maskPrivateText(word);
    return isLongNumber(number) ? MASK : number;
  });
}

/** `load("/home/ivan")  # mine` becomes `load("…")`. A line that cannot be masked safely gives undefined. */
export function maskCodeLine(line: string): string | undefined {
  if (line.length > MAX_LENGTH || hasDoubtfulQuotes(line)) return undefined;
  const code = maskCommentAndStrings(line);
  return isProse(code) ? undefined : maskNumbersAndKeys(code.trim()) || undefined;
}
