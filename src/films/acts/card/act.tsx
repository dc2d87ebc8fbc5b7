import { screenText } from '../../../common/screen-text';
import { codeLinesOf, CodePanel, type Listing, listingIn } from '../../../parts/code/listing';
import { type Box, heightOf, inset, middleY } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import { Fade } from '../../../parts/shapes';
import { STYLE } from '../../../parts/typography/faces';
import { Texts } from '../../../parts/typography/text';
import { boxOf } from '../../../parts/typography/typesetter';
import { type Handover, OPENING, type ViewProps } from '../../act';
import { CHARACTERS_PER_SECOND } from '../../schedule';

const CUES = { ...OPENING, verdict: [0.42, 0.83] } as const;
const TEXT = { ...STYLE.detail, size: 58 };
const GAP = 48;
const LEAST_SECONDS = 4;

/** The author's own card: a title, over some code, some text, or both. */
export function cardAct(
  card: { title?: string; text?: string; code?: string; seconds?: number },
  kit: Kit,
  previous: Handover,
) {
  const { layout, typesetter } = kit;
  const room: Box = inset(layout.cards, 0, 12);
  const title = screenText(card.title);
  const paragraphs = (card.text ?? '').split('\n').map(screenText).filter(Boolean);
  const code = codeLinesOf(card.code ?? '');

  const codeRoom = { ...room, bottom: room.top + heightOf(room) * (paragraphs.length > 0 ? 0.6 : 1) };
  const statements = code.map((text, row) => ({ name: `${row} ${text}`, text, color: 'accent' as const }));
  const set = (box: Box) => (code.length > 0 ? listingIn(statements, box, kit) : undefined);
  const textTop = (listing?: Listing) => (listing ? listing.panel.bottom + GAP : room.top);
  const trial = set(codeRoom);
  const lines = typesetter.paragraph(paragraphs.join('\n'), TEXT, { ...room, top: textTop(trial) }, 'start');
  // The code and the text stand together in the middle of the room.
  const bottom = lines.map(boxOf).at(-1)?.bottom ?? trial?.panel.bottom ?? room.bottom;
  const drop = middleY(room) - (room.top + bottom) / 2;
  const listing = set({ ...codeRoom, top: codeRoom.top + drop, bottom: codeRoom.bottom + drop });

  const toRead = [title, ...paragraphs, ...code].join('').length / CHARACTERS_PER_SECOND;
  return {
    name: title || 'The card',
    seconds: card.seconds ?? Math.max(LEAST_SECONDS, Math.ceil(toRead + 1)),
    cues: CUES,
    captions: { tone: 'info' as const, title, tips: paragraphs },
    scene: { from: previous.listing, listing, lines: lines.map((line) => ({ ...line, y: line.y + drop })) },
    leaves: { listing },
  };
}

export function CardView({ scene: { from, listing, lines }, cues }: ViewProps<typeof cardAct>) {
  return (
    <>
      {listing && <CodePanel from={from} to={listing} morph={cues.rearrange} />}
      <Fade shown={cues.verdict} dy={24}>
        <Texts labels={lines} />
      </Fade>
    </>
  );
}
