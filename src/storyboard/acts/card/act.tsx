// A card is an act that the author writes in the props: a title over a picture, a formula, code and
// text, in that order. Any of them may be left out.
import { toScreenText } from '../../../common/screen-text';
import { fitListing, splitCodeLines, type Statement } from '../../../parts/code/listing';
import { CodePanel } from '../../../parts/code/code-panel';
import type { Formula } from '../../../parts/formula/typeset';
import { type Box, boxHeight, boxWidth, inset } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import type { Picture } from '../../../parts/picture/picture';
import { FramedImage, PreloadedImage } from '../../../parts/picture/picture.view';
import { Fade } from '../../../parts/shapes';
import { MIN_FONT_SIZE, STYLE } from '../../../parts/typography/faces';
import { Texts } from '../../../parts/typography/text';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { CHARACTERS_PER_SECOND } from '../../schedule';
import type { AuthorCard } from '../../../props/card-schema';
import { listCardParagraphs } from './text';

const CUES = { ...OPENING_CUES, formula: [0.25, 0.67], verdict: [0.42, 0.83] } as const;
const TEXT_STYLE = { ...STYLE.detail, size: 58 };
const FORMULA_STYLE = { ...STYLE.detail, size: 76 };
/** Under a picture, text and a formula shrink to this share of their size. */
const SCALE_UNDER_PICTURE = 0.75;
const GAP = 48;
const MIN_SECONDS = 4;
/** A viewer needs this long to take in a picture or a formula. */
const LOOKING_SECONDS = 3;

/** A card whose image has been read and whose formula has been typeset. */
export interface PreparedCard extends AuthorCard {
  picture?: Picture;
  typeset?: Formula;
}

const takeBand = (room: Box, top: number, height: number): Box => ({ ...room, top, bottom: top + height });

/** Adds the gap that follows a part of the card. An absent part has no height, and gets no gap. */
const addGap = (height: number) => (height ? height + GAP : 0);

/** Lays out the card's code over its text, from the top of `room` down. */
function layOutCodeAndText(card: AuthorCard, room: Box, scale: number, kit: LayoutKit) {
  const text = listCardParagraphs(card).join('\n');
  const statements = splitCodeLines(card.code ?? '').map((line, row): Statement => ({
    name: `${row} ${line}`,
    text: line,
    color: 'accent',
  }));
  const codeRoom = takeBand(room, room.top, boxHeight(room) * (text ? 0.6 : 1));
  const listing = statements.length > 0 ? fitListing(statements, codeRoom, kit) : undefined;

  const textRoom = { ...room, top: listing ? listing.panel.bottom + GAP : room.top };
  const style = { ...TEXT_STYLE, size: TEXT_STYLE.size * scale };
  const lines = kit.typesetter.paragraph(text, style, textRoom, 'start');
  const bottom = lines.map(getLabelBox).at(-1)?.bottom ?? listing?.panel.bottom ?? room.top;
  return { listing, lines, height: bottom - room.top };
}

/** Returns the largest font size at which the formula fits. A formula's width and height are in ems. */
function fitFormulaSize({ width, height }: Formula, room: Box, scale: number, kit: LayoutKit): number {
  const preferredSize = kit.typesetter.getFontSize(FORMULA_STYLE) * scale;
  const size = Math.min(preferredSize, boxWidth(room) / width, boxHeight(room) / height);
  if (size < MIN_FONT_SIZE.code)
    kit.warnings.add('A formula comes out too small for a phone. Shorten it, or give it a card of its own.');
  return size;
}

/** A card lasts for as long as it takes to look at and to read, and one second more. */
function estimateSeconds(card: PreparedCard, textToRead: string): number {
  const lookingSeconds = [card.picture, card.formula?.trim()].filter(Boolean).length * LOOKING_SECONDS;
  const readingSeconds = textToRead.length / CHARACTERS_PER_SECOND;
  return Math.max(MIN_SECONDS, Math.ceil(lookingSeconds + readingSeconds + 1));
}

export function layOutCardAct(card: PreparedCard, kit: LayoutKit, previous: Handover) {
  const { picture, typeset: formula } = card;
  for (const warning of formula?.warnings ?? []) kit.warnings.add(warning);
  const title = toScreenText(card.title);
  const paragraphs = listCardParagraphs(card);
  const body = [...paragraphs, ...splitCodeLines(card.code ?? '')].join('');
  const room = inset(kit.layout.cards, 0, 12);
  const height = boxHeight(room);
  const scale = picture ? SCALE_UNDER_PICTURE : 1;

  // The formula gets its room first, and then the code and the text. The picture takes what they leave.
  const formulaShare = (picture ? 0.4 : 1) * (body ? 0.6 : 1);
  const formulaRoom = takeBand(room, 0, height * formulaShare);
  const formulaSize = formula ? fitFormulaSize(formula, formulaRoom, scale, kit) : 0;
  const formulaHeight = formulaSize * (formula?.height ?? 0);
  const formulaMargin = (boxWidth(room) - formulaSize * (formula?.width ?? 0)) / 2;

  // The body is laid out twice: once to learn its height, and once in its place.
  const maxBodyHeight = (height - addGap(formulaHeight)) * (picture ? 0.55 : 1);
  const layOutBody = (top: number) => layOutCodeAndText(card, takeBand(room, top, maxBodyHeight), scale, kit);
  const spareHeight = height - (addGap(formulaHeight) + addGap(layOutBody(room.top).height) - GAP);
  // Without a picture, the formula and the body stand in the middle.
  const top = room.top + (picture ? spareHeight : spareHeight / 2);
  const { listing, lines } = layOutBody(top + addGap(formulaHeight));
  const formulaBox = inset(takeBand(room, top, formulaHeight), formulaMargin, 0);

  return {
    name: title || 'The card',
    seconds: card.seconds ?? estimateSeconds(card, title + body),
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

export function CardView({ scene, cues }: ViewProps<typeof layOutCardAct>) {
  const { image, formula, from, listing, lines } = scene;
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
