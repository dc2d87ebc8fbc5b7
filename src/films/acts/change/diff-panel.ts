import type { DiffLine } from '../../../storyboard/diff';
import { type Box, grid, heightOf, inset, middleY, widthOf } from '../../../storyboard/geometry';
import type { Kit } from '../../../storyboard/kit';
import { wrapCode } from '../../../storyboard/listing';
import { LEAST_SIZE, STYLE } from '../../../storyboard/typography/faces';
import { textWidth } from '../../../storyboard/typography/measure';
import type { Label } from '../../../storyboard/typography/typesetter';

export interface DiffRow {
  sign: DiffLine['sign'];
  box: Box;
  /** The + or - in the margin. The second part of a wrapped line has none. */
  mark?: Label;
  code: Label;
  /** How far below its place it stands while the added lines are not yet there. */
  offset: number;
}

export interface DiffPanel {
  panel: Box;
  rows: DiffRow[];
}

type Piece = DiffLine & { continues?: boolean };

const PADDING = { x: 24, y: 16 };
const LARGEST_SIZE = 46;
/** The width of the margin for + and -, in characters. */
const GUTTER = 1.7;
/** From one line to the next, in ems. */
const [LEAST_PITCH, PITCH] = [1.25, 1.7];
/** Even one line gets this much of the room, so that the picture is not left half empty. */
const LEAST_SHARE = 0.7;

const wrapped = ({ sign, text }: DiffLine, columns: number): Piece[] =>
  wrapCode(text, columns).map((part, row) => ({ sign, text: part, continues: row > 0 }));

/** Drops the unchanged lines that are farthest from a change, and then the end. */
function cutTo(most: number, pieces: Piece[], { warnings }: Kit): Piece[] {
  const changed = pieces.flatMap(({ sign }, row) => (sign === ' ' ? [] : row));
  const distance = (row: number) => Math.min(...changed.map((it) => Math.abs(it - row)));
  const gap: Piece = { sign: ' ', text: '…' };
  const within = (reach: number) =>
    pieces.flatMap((piece, row) =>
      distance(row) <= reach ? piece : row === 0 || distance(row - 1) <= reach ? gap : [],
    );
  const kept = [pieces.length, 2, 1, 0].map(within).find((it) => it.length <= most);
  if (kept) return kept;
  const rows = pieces.filter(({ sign }) => sign !== ' ');
  if (rows.length <= most) return rows;
  warnings.add(`The change takes ${rows.length} lines, and only ${most - 1} fit in the video.`);
  return [...rows.slice(0, most - 1), gap];
}

/** At the top of `room`, as large as fits. */
export function diffPanelOf(lines: DiffLine[], room: Box, kit: Kit): DiffPanel {
  const { typesetter, layout } = kit;
  const inner = inset(room, PADDING.x, PADDING.y);
  const settings = [];
  for (let size = Math.round(LARGEST_SIZE * layout.typeScale); size >= LEAST_SIZE.code; size--) {
    const columns = Math.floor(widthOf(inner) / textWidth('0', 'code', size) - GUTTER);
    const pieces = lines.flatMap((line) => wrapped(line, columns));
    const most = Math.floor(heightOf(inner) / (size * LEAST_PITCH));
    const fits = pieces.length <= most && pieces.every(({ text }) => text.length <= columns);
    if (fits || size === LEAST_SIZE.code) settings.push({ size, pieces, most });
  }
  // A broken line reads worse than a smaller one.
  const [best] = settings.toSorted((a, b) => a.pieces.length - b.pieces.length);
  const { size = LEAST_SIZE.code, most = 1 } = best ?? {};
  const pieces = cutTo(most, best?.pieces ?? [], kit);

  const height = Math.min(heightOf(inner), pieces.length * size * PITCH);
  const padding = Math.max(PADDING.y, (heightOf(room) * LEAST_SHARE - height) / 2);
  const panel = { ...room, bottom: room.top + height + 2 * padding };
  const boxes = grid(inset(panel, PADDING.x, padding), 1, pieces.length, 0);
  const style = { ...STYLE.code, size: size / layout.typeScale };
  const old = pieces.filter(({ sign }) => sign !== '+');
  const rows = pieces.map((piece, row): DiffRow => {
    const { sign, text, continues } = piece;
    const box = boxes[row] ?? panel;
    const oldY = middleY(panel) + (old.indexOf(piece) - (old.length - 1) / 2) * heightOf(box);
    return {
      sign,
      box: { ...box, left: panel.left + 8, right: panel.right - 8 },
      mark: sign === ' ' || continues ? undefined : typesetter.line(sign, style, box),
      code: typesetter.line(text, style, { ...box, left: box.left + GUTTER * textWidth('0', 'code', size) }),
      offset: sign === '+' ? 0 : oldY - middleY(box),
    };
  });
  return { panel, rows };
}
