import { type Credits, SEPARATOR } from './footer';
import { shortenTo } from './typography/shorten';

/** Telegram counts UTF-16 units, as `String.length` does. */
const CAPTION_LIMIT = 1024;
const LONGEST_NAME = 200;
const SHORTEST_NAME = 12;

/** What Telegram would format, or turn into a link, a mention, a tag or a command. */
const ACTIVE = /\*\*|__|\|\||~~|`|\]\(|[\p{L}\d]\.\p{L}{2}|:\/\/|(^|[^\p{L}\d])[@#$/][\p{L}\d]/u;
/** Formatting only. A signature is checked against this, since it is meant to be a mention or a link. */
const MARKUP = /\*\*|__|\|\||~~|`|\]\(/;

const withoutBackticks = (text: string) => text.replaceAll('`', 'ˋ');

/** Inside backticks, Telegram leaves text as it is. */
const quoted = (text: string, active: RegExp) => (active.test(text) ? `\`${withoutBackticks(text)}\`` : text);

/** These keep Telegram from formatting a user's text, and shorten it to the room that the post has. */
export interface Quoting {
  name: (text: string) => string;
  signature: (text: string) => string;
  code: (text: string) => string;
}

function quotingAt(length: number): Quoting {
  return {
    name: (text) => quoted(shortenTo(text, length), ACTIVE),
    signature: (text) => quoted(shortenTo(text, length), MARKUP),
    code: (text) => shortenTo(text, length).replace(/`{3,}/g, withoutBackticks),
  };
}

/**
 * The text of a post. `draft` gives its paragraphs, each a list of lines. To fit, it is asked to be `brief`,
 * and then long names are shortened.
 */
export function fitPost(
  warnings: Set<string>,
  draft: (quote: Quoting, brief: boolean) => string[][],
): string {
  const textOf = (length: number, brief: boolean) => {
    const paragraphs = draft(quotingAt(length), brief).map((it) => it.filter(Boolean).join('\n'));
    return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
  };
  const whole = textOf(LONGEST_NAME, false);
  if (whole.length <= CAPTION_LIMIT) return whole;
  for (let length = LONGEST_NAME; length >= SHORTEST_NAME; length -= 4) {
    const text = textOf(length, true);
    if (text.length > CAPTION_LIMIT) continue;
    if (text !== textOf(LONGEST_NAME, true))
      warnings.add(`Names in the post are shortened to fit Telegram's ${CAPTION_LIMIT} characters.`);
    return text;
  }
  warnings.add(`The post has ${whole.length} characters, and Telegram takes ${CAPTION_LIMIT}.`);
  return whole;
}

/** A post's last paragraph: whose numbers these are, how far to trust them, and the signature. */
export function provenanceOf(
  credits: Credits,
  measuredAt: string | undefined,
  quote: Quoting,
  brief: boolean,
) {
  const extras = brief ? [] : [...credits.minorCaveats, measuredAt?.slice(0, 10)];
  const parts = [...credits.names.map(quote.name), ...credits.caveats, ...extras];
  return [parts.filter(Boolean).join(SEPARATOR), quote.signature(credits.channel)];
}
