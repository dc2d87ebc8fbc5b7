// Shortens a post until it fits a Telegram caption. The built-in text gives way, and the author's own text never does.
import { least, range } from 'd3-array';
import { shortenTo } from '../../common/shorten';
import { PLACEHOLDER } from '../../words/placeholders';
import type { PostDraft, PostFormatter } from './draft';
import { escapeText } from './markup';

/** Telegram counts UTF-16 units, as `String.length` does. We count the markup too, since it may be pasted unparsed. */
const CAPTION_LIMIT = 1024;
const MAX_NAME_LENGTH = 200;
/** A name is cut below this length only after all the built-in text has gone. */
const USUAL_NAME_LENGTH = 48;
const MIN_NAME_LENGTH = 12;

/** A text that the author changed in the `words` prop. */
type OwnWording = [key: string, text: string];

/** How far a post is shortened. */
interface Shortening {
  isBrief: boolean;
  nameLength: number;
  /** The optional lines are dropped up to this rank. */
  droppedRanks: number;
  /** The index of the version of our own code, from 0 for the fullest. */
  codeVersion: number;
  /** How many paragraphs of built-in text are dropped, counted from the end. */
  droppedParagraphs: number;
  dropsOwnCode: boolean;
}

const NO_SHORTENING: Shortening = {
  isBrief: false,
  nameLength: Infinity,
  droppedRanks: 0,
  codeVersion: 0,
  droppedParagraphs: 0,
  dropsOwnCode: false,
};

/** Lists the ways to shorten a post, the mildest first. Each has the shortest names that it allows. */
function listShortenings(paragraphCount: number): Shortening[] {
  const mildSteps = range(3).flatMap((codeVersion) =>
    range(3).map((droppedRanks) => ({ codeVersion, droppedRanks })),
  );
  const lastMildStep = { codeVersion: 2, droppedRanks: 2 };
  const steps = [
    ...mildSteps,
    ...range(1, paragraphCount).map((droppedParagraphs) => ({ ...lastMildStep, droppedParagraphs })),
    { ...lastMildStep, droppedParagraphs: paragraphCount, nameLength: MIN_NAME_LENGTH },
  ];
  // A brief draft may lack a text that the author changed, so the same steps are tried on the full draft too.
  const keepingOwnCode = [true, false].flatMap((isBrief) =>
    steps.map((step) => ({ ...NO_SHORTENING, nameLength: USUAL_NAME_LENGTH, isBrief, ...step })),
  );
  const droppingOwnCode = [NO_SHORTENING, ...keepingOwnCode].map((it) => ({ ...it, dropsOwnCode: true }));
  return [...keepingOwnCode, ...droppingOwnCode];
}

/** Whether `text` contains a text of the `words` prop, whatever was put into its placeholders. */
function containsWording(text: string, [, wording]: OwnWording): boolean {
  const parts = wording.replace(PLACEHOLDER, '\n').split('\n');
  return parts.some((part) => part.trim()) && parts.every((part) => text.includes(part.trim()));
}

/** Writes the post at one degree of shortening. `ownLines` in the result are the author's prose and code. */
function composePost(draft: PostDraft, shortening: Shortening, ownWordings: OwnWording[]) {
  const ownLines: string[] = [];
  function markAsOwn(line: string): string {
    if (line) ownLines.push(line);
    return line;
  }
  function isOwn(line: unknown): boolean {
    if (typeof line !== 'string') return false;
    return ownLines.includes(line) || ownWordings.some((wording) => containsWording(line, wording));
  }
  const format: PostFormatter = {
    name: (text) => escapeText(shortenTo(text, shortening.nameLength)),
    prose: (text) => markAsOwn(text.replace(/[^ ]+/g, escapeText)),
    optional: (lines, rank = 1) => (rank <= shortening.droppedRanks ? lines.filter(isOwn) : lines),
    code: (...versions) => versions[shortening.codeVersion] ?? versions.at(-1) ?? '',
    ownCode: (code, standIn = '') => (shortening.dropsOwnCode ? standIn : markAsOwn(code)),
  };
  const paragraphs = draft(format, shortening.isBrief).map((lines) => lines.filter(Boolean));
  const droppable = paragraphs.slice(1, -1).filter((lines) => !lines.every(isOwn));
  const dropped = droppable.slice(Math.max(0, droppable.length - shortening.droppedParagraphs));
  const kept = paragraphs.map((lines) => (dropped.includes(lines) ? lines.filter(isOwn) : lines));
  const texts = kept.map((lines) => lines.join('\n')).filter(Boolean);
  return { text: `${texts.join('\n\n')}\n`, paragraphCount: paragraphs.length, dropped, ownLines };
}

type ComposedPost = ReturnType<typeof composePost>;

/** Tells the author which of their own texts to cut, the longest first. */
function explainRefusal({ text, ownLines }: ComposedPost, ownWordings: OwnWording[]): string {
  const parts = [
    { name: 'the cards with "post": true', length: ownLines.join('\n').length },
    ...ownWordings.map(([key, wording]) => ({ name: `your words for ${key}`, length: wording.length })),
  ];
  const longestParts = parts
    .filter(({ length }) => length > 0)
    .sort((first, second) => second.length - first.length)
    .slice(0, 4)
    .map(({ name, length }) => `${name} (${length} characters)`);
  return (
    `The post needs at least ${text.length} characters, and a Telegram caption takes ${CAPTION_LIMIT}. ` +
    `Cut ${text.length - CAPTION_LIMIT} or more from ${[...longestParts, 'the channel'].join(', or ')}.`
  );
}

function describeParagraph([firstLine = '']: string[]): string {
  return firstLine.startsWith('```') ? 'the code' : `"${shortenTo(firstLine.replace(/\n.*/s, ''), 40)}"`;
}

/** Tells the author what the shortened post has lost. */
function warnAboutLosses(
  compose: (shortening: Shortening) => ComposedPost,
  shortening: Shortening,
  warnings: Set<string>,
): void {
  const { text, dropped } = compose(shortening);
  const differsWith = (milder: Partial<Shortening>) => text !== compose({ ...shortening, ...milder }).text;
  const limit = `Telegram's ${CAPTION_LIMIT} characters`;
  if (differsWith({ nameLength: Infinity })) warnings.add(`Names in the post are shortened to fit ${limit}.`);
  if (differsWith({ codeVersion: 0, dropsOwnCode: false }))
    warnings.add(`The whole code does not fit in ${limit}, so the post leaves it out.`);
  if (dropped.length > 0)
    warnings.add(
      `To fit ${limit}, the post leaves out stock text: ${dropped.map(describeParagraph).join(', ')}.`,
    );
}

export interface FittedPost {
  /** The post. It is empty if the author's own text is too long for a caption. */
  post: string;
  /** In that case, the message that tells the author what to cut. */
  postRefusal?: string;
}

/**
 * Tries these steps in turn until the post fits: a brief draft, shorter names, no optional lines, a shorter version
 * of our code, and fewer paragraphs of built-in text. `listOwnWords` is a function because a text is known to be
 * in use only after the draft has read it.
 */
export function fitPost(
  draft: PostDraft,
  warnings: Set<string>,
  listOwnWords: () => OwnWording[] = () => [],
): FittedPost {
  const fullPost = composePost(draft, NO_SHORTENING, []);
  if (fullPost.text.length <= CAPTION_LIMIT) return { post: fullPost.text };

  const ownWordings = listOwnWords().filter((wording) => containsWording(fullPost.text, wording));
  const compose = (shortening: Shortening) => composePost(draft, shortening, ownWordings);
  const hasOwnWordings = ({ text }: ComposedPost) => ownWordings.every((it) => containsWording(text, it));
  function isFitting(shortening: Shortening): boolean {
    const post = compose(shortening);
    return post.text.length <= CAPTION_LIMIT && hasOwnWordings(post);
  }
  const shortenings = listShortenings(fullPost.paragraphCount);
  const mildest = shortenings.find(isFitting);
  if (!mildest) {
    const shortestPost = least(shortenings.map(compose).filter(hasOwnWordings), (it) => it.text.length);
    return { post: '', postRefusal: explainRefusal(shortestPost ?? fullPost, ownWordings) };
  }

  // The names get back as much of their length as there is room for.
  const nameLengths = [Infinity, ...range(MAX_NAME_LENGTH, MIN_NAME_LENGTH, -4)];
  const chosen = nameLengths.map((nameLength) => ({ ...mildest, nameLength })).find(isFitting) ?? mildest;
  warnAboutLosses(compose, chosen, warnings);
  return { post: compose(chosen).text };
}
