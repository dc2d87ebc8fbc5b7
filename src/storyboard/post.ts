// Fits a post to a Telegram caption. The stock text gives way, and the author's never does.
import { least, range } from 'd3-array';
import { shortenTo } from '../common/shorten';
import { type Credits, SEPARATOR } from '../parts/footer';
import { PLACEHOLDER } from '../words/placeholders';

/** In UTF-16 units, as Telegram and `String.length` count. Markup counts too, as it may be pasted unparsed. */
const CAPTION_LIMIT = 1024;
const LONGEST_NAME = 200;
/** A name is cut below this length only after all the stock text has gone. */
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
export const formatCodeBlock = (language: 'python' | 'diff', lines: string[]): string =>
  `\`\`\`${language}\n${lines.join('\n').replace(/`{3,}/g, withoutBackticks)}\n\`\`\``;

/** The functions that fit a post's parts to its room, and keep Telegram from formatting a user's text. */
export interface PostFormatter {
  name: (text: string) => string;
  /** A line of the author's, which always stays. Only the words that Telegram would act on are quoted. */
  prose: (text: string) => string;
  /** Marks lines that a long post drops before it drops its code. Rank 1 is dropped first. */
  lesser: <Line>(lines: Line[], rank?: 1 | 2) => Line[];
  /** Picks one of up to three forms of our code, given from the fullest to the shortest. Code is never cut. */
  code: (...forms: string[]) => string;
  /** The author's code. `standIn` takes its place only if it does not fit even without the stock text. */
  ownCode: (code: string, standIn?: string) => string;
}

/** Gives a post's paragraphs, each a list of lines. The first is the topic, and the last says whose numbers these are. */
export type PostDraft = (quote: PostFormatter, brief: boolean) => string[][];

/** How far a post is shortened. */
interface Shortening {
  brief: boolean;
  nameLength: number;
  droppedRanks: number;
  form: number;
  /** How many paragraphs of stock text go, counted from the end. */
  droppedParagraphs: number;
  dropsOwnCode: boolean;
}

const WHOLE: Shortening = {
  brief: false,
  nameLength: Infinity,
  droppedRanks: 0,
  form: 0,
  droppedParagraphs: 0,
  dropsOwnCode: false,
};

/** The ways to shorten a post of this many paragraphs, mildest first, each with the shortest name that it allows. */
function listShortenings(paragraphs: number): Shortening[] {
  const milder = [0, 1, 2].flatMap((form) => [0, 1, 2].map((droppedRanks) => ({ form, droppedRanks })));
  const tightest = { form: 2, droppedRanks: 2 };
  const steps = [
    ...milder,
    ...range(1, paragraphs).map((droppedParagraphs) => ({ ...tightest, droppedParagraphs })),
    { ...tightest, droppedParagraphs: paragraphs, nameLength: SHORTEST_NAME },
  ];
  // A brief draft may lack one of the author's words, and is then passed over for the full one.
  const squeezes = [true, false].flatMap((brief) =>
    steps.map((step) => ({ ...WHOLE, nameLength: USUAL_NAME, brief, ...step })),
  );
  return [...squeezes, ...[WHOLE, ...squeezes].map((squeeze) => ({ ...squeeze, dropsOwnCode: true }))];
}

/** Whether `text` holds a line of the `words` prop, with any figures in its placeholders. */
function holdsWording(text: string, wording: string): boolean {
  const parts = wording.replace(PLACEHOLDER, '\n').split('\n');
  return parts.some((part) => part.trim()) && parts.every((part) => text.includes(part.trim()));
}

function compose(draft: PostDraft, squeeze: Shortening, wordings: string[]) {
  const ownLines: string[] = [];
  function markOwn(line: string): string {
    if (line) ownLines.push(line);
    return line;
  }
  const isOwn = (line: unknown) =>
    typeof line === 'string' && (ownLines.includes(line) || wordings.some((it) => holdsWording(line, it)));
  const quote: PostFormatter = {
    name: (text) => backticked(shortenTo(text, squeeze.nameLength), ACTIVE),
    prose: (text) => markOwn(text.replace(/[^ ]+/g, (word) => backticked(word, ACTIVE))),
    lesser: (lines, rank = 1) => (rank <= squeeze.droppedRanks ? lines.filter(isOwn) : lines),
    code: (...forms) => forms[squeeze.form] ?? forms.at(-1) ?? '',
    ownCode: (code, standIn = '') => (squeeze.dropsOwnCode ? standIn : markOwn(code)),
  };
  const paragraphs = draft(quote, squeeze.brief).map((lines) => lines.filter(Boolean));
  const stock = paragraphs.slice(1, -1).filter((lines) => !lines.every(isOwn));
  const dropped = stock.toReversed().slice(0, squeeze.droppedParagraphs);
  const kept = paragraphs.map((lines) => (dropped.includes(lines) ? lines.filter(isOwn) : lines));
  const texts = kept.map((lines) => lines.join('\n')).filter(Boolean);
  return { text: `${texts.join('\n\n')}\n`, paragraphs, dropped, ownLines };
}

/** A post that fits a caption. If the author's own text is too long for one, it is empty, and `postRefusal` says why. */
export interface FittedPost {
  post: string;
  postRefusal?: string;
}

function explainRefusal(length: number, ownLines: string[], wordings: [key: string, text: string][]) {
  const parts: [name: string, length: number][] = [
    ['the cards with "post": true', ownLines.join('\n').length],
    ...wordings.map(([key, text]): [string, number] => [`your words for ${key}`, text.length]),
  ];
  const causes = parts
    .filter(([, size]) => size > 0)
    .sort((first, second) => second[1] - first[1])
    .slice(0, 4)
    .map(([name, size]) => `${name} (${size} characters)`);
  return (
    `The post needs at least ${length} characters, and a Telegram caption takes ${CAPTION_LIMIT}. ` +
    `Cut ${length - CAPTION_LIMIT} or more from ${[...causes, 'the channel'].join(', or ')}.`
  );
}

/**
 * To fit, the draft is asked to be `brief`. Then long names are shortened, lesser parts go, our code takes a shorter
 * form, and the stock paragraphs go, from the last. `listOwnWords` gives the author's lines that were read so far.
 */
export function fitPost(
  draft: PostDraft,
  warnings: Set<string>,
  listOwnWords: () => [key: string, text: string][] = () => [],
): FittedPost {
  const whole = compose(draft, WHOLE, []);
  if (whole.text.length <= CAPTION_LIMIT) return { post: whole.text };

  const ownWords = listOwnWords().filter(([, wording]) => holdsWording(whole.text, wording));
  const wordings = ownWords.map(([, wording]) => wording);
  const composeAt = (squeeze: Shortening) => compose(draft, squeeze, wordings);
  const keepsWordings = (text: string) => wordings.every((wording) => holdsWording(text, wording));
  function fits(squeeze: Shortening): boolean {
    const { text } = composeAt(squeeze);
    return text.length <= CAPTION_LIMIT && keepsWordings(text);
  }
  const squeezes = listShortenings(whole.paragraphs.length);
  const step = squeezes.find(fits);
  if (!step) {
    const candidates = squeezes.map(composeAt).filter(({ text }) => keepsWordings(text));
    const { text, ownLines } = least(candidates, (it) => it.text.length) ?? whole;
    return { post: '', postRefusal: explainRefusal(text.length, ownLines, ownWords) };
  }

  const nameLengths = [Infinity, ...range(LONGEST_NAME, SHORTEST_NAME, -4)];
  const squeeze = nameLengths.map((nameLength) => ({ ...step, nameLength })).find(fits) ?? step;
  const { text, dropped } = composeAt(squeeze);
  const differsWith = (milder: Partial<Shortening>) => text !== composeAt({ ...squeeze, ...milder }).text;
  const limit = `Telegram's ${CAPTION_LIMIT} characters`;
  if (differsWith({ nameLength: Infinity })) warnings.add(`Names in the post are shortened to fit ${limit}.`);
  if (differsWith({ form: 0, dropsOwnCode: false }))
    warnings.add(`The whole code does not fit in ${limit}, so the post leaves it out.`);
  if (dropped.length > 0) {
    const openings = dropped.toReversed().map(([line = '']) => describeLine(line));
    warnings.add(`To fit ${limit}, the post leaves out stock text: ${openings.join(', ')}.`);
  }
  return { post: text };
}

const describeLine = (line: string) =>
  line.startsWith('```') ? 'the code' : `"${shortenTo(line.replace(/\n.*/s, ''), 40)}"`;

/** A post's last paragraph: whose numbers these are, how far to trust them, and the signature. */
export function formatPostCredits(
  credits: Credits,
  measuredAt: string | undefined,
  quote: PostFormatter,
  brief: boolean,
) {
  const extras = brief ? [] : [...credits.minorCaveats, measuredAt?.slice(0, 10)];
  const parts = [...credits.names.map(quote.name), ...credits.caveats, ...extras];
  return [parts.filter(Boolean).join(SEPARATOR), backticked(credits.channel, MARKUP)];
}
