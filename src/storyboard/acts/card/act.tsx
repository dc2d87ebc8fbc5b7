import { toScreenText } from '../../../common/screen-text';
import { splitCodeLines, CodePanel, fitListing } from '../../../parts/code/listing';
import type { Formula } from '../../../parts/formula/typeset';
import { type Box, boxHeight, inset, boxWidth } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import type { Picture } from '../../../parts/picture/picture';
import { FramedImage, PreloadedImage } from '../../../parts/picture/picture.view';
import { Fade } from '../../../parts/shapes';
import { MIN_FONT_SIZE, STYLE } from '../../../parts/typography/faces';
import { Texts } from '../../../parts/typography/text';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { CHARACTERS_PER_SECOND } from '../../schedule';
import type { AuthorCard } from './schema';
import { listCardParagraphs } from './text';

const CUES = { ...OPENING_CUES, formula: [0.25, 0.67], verdict: [0.42, 0.83] } as const;
const TEXT = { ...STYLE.detail, size: 58 };
const FORMULA = { ...STYLE.detail, size: 76 };
/** Under a picture, text and a formula shrink to this share of their size. */
const UNDER_PICTURE = 0.75;
const GAP = 48;
const LEAST_SECONDS = 4;
/** The time to take in a picture or a formula. */
const LOOKING_SECONDS = 3;

/** A card with its image read and its formula typeset. */
export interface PreparedCard extends AuthorCard {
  picture?: Picture;
  typeset?: Formula;
}

const below = (top: number, height: number, room: Box): Box => ({ ...room, top, bottom: top + height });

/** The card's code over its text, from the top of `room` down. */
function wordsIn(card: AuthorCard, room: Box, scale: number, kit: LayoutKit) {
  const text = listCardParagraphs(card).join('\n');
  const code = splitCodeLines(card.code ?? '');
  const statements = code.map((text, row) => ({ name: `${row} ${text}`, text, color: 'accent' as const }));
  const codeRoom = below(room.top, boxHeight(room) * (text ? 0.6 : 1), room);
  const listing = code.length > 0 ? fitListing(statements, codeRoom, kit) : undefined;
  const textRoom = { ...room, top: listing ? listing.panel.bottom + GAP : room.top };
  const lines = kit.typesetter.paragraph(text, { ...TEXT, size: TEXT.size * scale }, textRoom, 'start');
  const bottom = lines.map(getLabelBox).at(-1)?.bottom ?? listing?.panel.bottom ?? room.top;
  return { listing, lines, height: bottom - room.top };
}

/** The size of a formula's em, as large as fits. */
function sizeOf(
  { width, height }: Formula,
  room: Box,
  scale: number,
  { typesetter, warnings }: LayoutKit,
): number {
  const size = Math.min(
    typesetter.getFontSize(FORMULA) * scale,
    boxWidth(room) / width,
    boxHeight(room) / height,
  );
  if (size < MIN_FONT_SIZE.code)
    warnings.add('A formula comes out too small for a phone. Shorten it, or give it a card of its own.');
  return size;
}

/** The author's own card: a title over any of a picture, a formula, code and text, in that order. */
export function layOutCardAct(card: PreparedCard, kit: LayoutKit, previous: Handover) {
  const { picture, typeset: formula } = card;
  for (const warning of formula?.warnings ?? []) kit.warnings.add(warning);
  const room = inset(kit.layout.cards, 0, 12);
  const [title, paragraphs] = [toScreenText(card.title), listCardParagraphs(card)];
  const toRead = [...paragraphs, ...splitCodeLines(card.code ?? '')].join('');
  const [scale, whole] = [picture ? UNDER_PICTURE : 1, boxHeight(room)];
  /** A part's height with the gap after it. An absent part takes no room. */
  const spaced = (height: number) => height && height + GAP;

  // The formula gets its room first, and then the words. The picture takes what they leave.
  const formulaShare = (picture ? 0.4 : 1) * (toRead ? 0.6 : 1);
  const em = formula ? sizeOf(formula, below(0, whole * formulaShare, room), scale, kit) : 0;
  const formulaHeight = em * (formula?.height ?? 0);
  const wordsRoom = (whole - spaced(formulaHeight)) * (picture ? 0.55 : 1);
  const wordsAt = (top: number) => wordsIn(card, below(top, wordsRoom, room), scale, kit);
  const spare = whole - (spaced(formulaHeight) + spaced(wordsAt(room.top).height) - GAP);
  // Without a picture, the rest stands in the middle.
  const top = room.top + (picture ? spare : spare / 2);
  const { listing, lines } = wordsAt(top + spaced(formulaHeight));
  const formulaBox = inset(
    below(top, formulaHeight, room),
    (boxWidth(room) - em * (formula?.width ?? 0)) / 2,
    0,
  );

  const looking = [picture, card.formula?.trim()].filter(Boolean).length * LOOKING_SECONDS;
  const reading = (title + toRead).length / CHARACTERS_PER_SECOND;
  return {
    name: title || 'The card',
    seconds: card.seconds ?? Math.max(LEAST_SECONDS, Math.ceil(looking + reading + 1)),
    cues: CUES,
    captions: { tone: 'info' as const, title, tips: paragraphs },
    scene: {
      image: picture && { dataUrl: picture.dataUrl, room: { ...room, bottom: top - GAP } },
      formula: formula && { dataUrl: formula.dataUrl, box: formulaBox },
      from: previous.listing,
      listing,
      lines,
    },
    leaves: { listing },
  };
}

export function CardView({
  scene: { image, formula, from, listing, lines },
  cues,
}: ViewProps<typeof layOutCardAct>) {
  return (
    <>
      <Fade shown={cues.enter}>{image && <FramedImage {...image} />}</Fade>
      <Fade shown={cues.formula} dy={24}>
        {formula && <PreloadedImage {...formula} />}
      </Fade>
      {listing && <CodePanel from={from} to={listing} morph={cues.rearrange} />}
      <Fade shown={cues.verdict} dy={24}>
        <Texts labels={lines} />
      </Fade>
    </>
  );
}
