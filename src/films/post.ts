import { range } from 'd3-array';
import { shortenTo } from '../common/shorten';
import { type Credits, SEPARATOR } from '../parts/footer';

/** Telegram counts UTF-16 units, as `String.length` does. */
const CAPTION_LIMIT = 1024;
const LONGEST_NAME = 200;
/** A name is cut below this length only after all the `lesser` lines are dropped. */
const USUAL_NAME = 48;
const SHORTEST_NAME = 12;

/** What Telegram would format, or turn into a link, a mention, a tag or a command. */
const ACTIVE = /\*\*|__|\|\||~~|`|\]\(|[\p{L}\d]\.\p{L}{2}|:\/\/|(^|[^\p{L}\d])[@#$/][\p{L}\d]/u;
/** Formatting only. A signature is checked against this, since it is meant to be a mention or a link. */
const MARKUP = /\*\*|__|\|\||~~|`|\]\(/;

const withoutBackticks = (text: string) => text.replaceAll('`', 'ˋ');

/** Inside backticks, Telegram leaves text as it is. */
const backticked = (text: string, active: RegExp) =>
  active.test(text) ? `\`${withoutBackticks(text)}\`` : text;

/** A fenced block of code. Backticks inside it are replaced, so that they cannot end it. */
export const codeBlock = (language: 'python' | 'diff', lines: string[]): string =>
  `\`\`\`${language}\n${lines.join('\n').replace(/`{3,}/g, withoutBackticks)}\n\`\`\``;

/** The functions that fit a post's parts to its room, and keep Telegram from formatting a user's text. */
export interface Quoting {
  name: (text: string) => string;
  signature: (text: string) => string;
  /** Running text, in which only the words that Telegram would act on are quoted. */
  prose: (text: string) => string;
  /** Marks lines that a long post drops before it drops its code. Rank 1 is dropped first. */
  lesser: <Line>(lines: Line[], rank?: 1 | 2) => Line[];
  /** Picks one of up to three forms of the code, given from the fullest to the shortest. Code is never cut. */
  code: (...forms: string[]) => string;
}

interface Squeeze {
  nameLength: number;
  droppedRanks: number;
  form: number;
}

const quotingAt = ({ nameLength, droppedRanks, form }: Squeeze): Quoting => ({
  name: (text) => backticked(shortenTo(text, nameLength), ACTIVE),
  signature: (text) => backticked(shortenTo(text, nameLength), MARKUP),
  prose: (text) => text.replace(/[^ ]+/g, (word) => backticked(word, ACTIVE)),
  lesser: (lines, rank = 1) => (rank <= droppedRanks ? [] : lines),
  code: (...forms) => forms[form] ?? forms.at(-1) ?? '',
});

const LOOSE: Squeeze = { nameLength: LONGEST_NAME, droppedRanks: 0, form: 0 };

/** The ways to make a post shorter, from the mildest to the tightest. */
const SQUEEZES = [0, 1, 2].flatMap((form) =>
  [0, 1, 2].flatMap((droppedRanks) =>
    range(LONGEST_NAME, (droppedRanks < 2 ? USUAL_NAME : SHORTEST_NAME) - 1, -4).map(
      (nameLength): Squeeze => ({ nameLength, droppedRanks, form }),
    ),
  ),
);

/** Gives a post's paragraphs, each a list of lines. The last says whose numbers these are. */
export type Draft = (quote: Quoting, brief: boolean) => string[][];

/**
 * The text of a post. To fit, the draft is asked to be `brief`. Then long names are shortened, then lesser parts
 * go, and last the code takes a shorter form.
 */
export function fitPost(warnings: Set<string>, draft: Draft): string {
  const textOf = (squeeze: Squeeze, brief = true) => {
    const paragraphs = draft(quotingAt(squeeze), brief).map((it) => it.filter(Boolean).join('\n'));
    return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
  };
  const whole = textOf(LOOSE, false);
  if (whole.length <= CAPTION_LIMIT) return whole;
  const squeeze = SQUEEZES.find((it) => textOf(it).length <= CAPTION_LIMIT);
  if (!squeeze) {
    warnings.add(`The post has ${whole.length} characters, and Telegram takes ${CAPTION_LIMIT}.`);
    return whole;
  }
  const text = textOf(squeeze);
  if (text !== textOf({ ...squeeze, nameLength: LONGEST_NAME }))
    warnings.add(`Names in the post are shortened to fit Telegram's ${CAPTION_LIMIT} characters.`);
  if (squeeze.form > 0)
    warnings.add(
      `The whole code does not fit in Telegram's ${CAPTION_LIMIT} characters, so the post leaves it out.`,
    );
  return text;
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
