import { least, range, sum } from 'd3-array';
import type { DiffLine } from '../../parts/code/diff';
import { wrapCodeOrOmit } from '../../parts/code/listing';
import { wrapCode } from '../../parts/code/python';
import { type Box, splitIntoGrid, boxHeight, inset, middleY, boxWidth } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { MIN_FONT_SIZE, STYLE } from '../../parts/typography/faces';
import { measureTextWidth } from '../../parts/typography/measure';

export type DiffPanel = ReturnType<typeof layOutDiffPanel>;

type Piece = DiffLine & { continues?: boolean };

const PADDING = { x: 24, y: 16 };
const LARGEST_SIZE = 46;
/** The width of the margin for + and -, in characters. */
const GUTTER = 1.7;
/** From one line to the next, in ems. */
const [LEAST_PITCH, PITCH] = [1.25, 1.7];
/** Even one line gets this much of the room, so that the picture is not left half empty. */
const LEAST_SHARE = 0.7;
/** Unchanged lines farther than this from a change are not shown in a diff that is cut. */
const REACH = 2;
const GAP: Piece = { sign: ' ', text: '…' };

/** The height that holds so many rows at the least size. */
export const computeDiffHeight = (rows: number) => rows * MIN_FONT_SIZE.code * LEAST_PITCH + 2 * PADDING.y;

/** The lines' indices in the order in which they get room: two added for each removed, then the nearest unchanged. */
function byWorth(lines: DiffLine[]): number[] {
  const placesOf = (sign: string) => lines.flatMap((line, at) => (line.sign === sign ? at : []));
  const [added, removed] = [placesOf('+'), placesOf('-')];
  const turnOf = (at: number) => Math.max(added.indexOf(at), removed.indexOf(at) * 2);
  const changed = [...added, ...removed].sort((a, b) => turnOf(a) - turnOf(b));
  const distance = (at: number) => Math.min(...changed.map((it) => Math.abs(it - at)));
  const near = placesOf(' ').filter((at) => distance(at) <= REACH);
  return [...changed, ...near.sort((a, b) => distance(a) - distance(b))];
}

/** At most `most` rows. Only whole lines are left out, and a mark stands for each run of them. */
function piecesOf(lines: DiffLine[], columns: number, most: number, kit: LayoutKit): Piece[] {
  // A line leaves room for a mark on either side of it.
  const room = lines.length > 1 ? most - 2 : most;
  const wrapped = lines.map(({ sign, text }) =>
    wrapCodeOrOmit(text, columns, room, kit).map((part, row): Piece => ({
      sign,
      text: part,
      continues: row > 0,
    })),
  );
  if (wrapped.flat().length <= most) return wrapped.flat();
  const kept = new Set<number>();
  const shown = () =>
    wrapped.flatMap((rows, at) => (kept.has(at) ? rows : at === 0 || kept.has(at - 1) ? { ...GAP } : []));
  for (const at of byWorth(lines)) {
    kept.add(at);
    if (shown().length > most) kept.delete(at);
  }
  const changed = lines.flatMap(({ sign }, at) => (sign === ' ' ? [] : at));
  const fit = changed.filter((at) => kept.has(at)).length;
  if (fit < changed.length)
    kit.warnings.add(`The change takes ${changed.length} lines, and only ${fit} fit in the video.`);
  return shown();
}

/** A diff's panel at the top of `room`, in the largest type that fits. */
export function layOutDiffPanel(lines: DiffLine[], room: Box, kit: LayoutKit) {
  const { typesetter, layout } = kit;
  const inner = inset(room, PADDING.x, PADDING.y);
  const columnsAt = (size: number) =>
    Math.floor(boxWidth(inner) / measureTextWidth('0', 'code', size) - GUTTER);
  const mostAt = (size: number) => Math.floor(boxHeight(inner) / (size * LEAST_PITCH));
  const rowsAt = (size: number) =>
    sum(lines, ({ text }) => wrapCode(text, columnsAt(size))?.length ?? Infinity);
  const sizes = range(Math.round(LARGEST_SIZE * layout.typeScale), MIN_FONT_SIZE.code - 1, -1);
  // A broken line reads worse than a smaller one.
  const size =
    least(
      sizes.filter((it) => rowsAt(it) <= mostAt(it)),
      rowsAt,
    ) ?? MIN_FONT_SIZE.code;
  const pieces = piecesOf(lines, columnsAt(size), mostAt(size), kit);

  const height = Math.min(boxHeight(inner), pieces.length * size * PITCH);
  const padding = Math.max(PADDING.y, (boxHeight(room) * LEAST_SHARE - height) / 2);
  const panel = { ...room, bottom: room.top + height + 2 * padding };
  const boxes = splitIntoGrid(inset(panel, PADDING.x, padding), 1, pieces.length, 0);
  const style = { ...STYLE.code, size: size / layout.typeScale };
  const old = pieces.filter(({ sign }) => sign !== '+');
  const rows = pieces.map((piece, row) => {
    const { sign, text, continues } = piece;
    const box = boxes[row] ?? panel;
    const oldY = middleY(panel) + (old.indexOf(piece) - (old.length - 1) / 2) * boxHeight(box);
    return {
      sign,
      box: { ...box, left: panel.left + 8, right: panel.right - 8 },
      mark: sign === ' ' || continues ? undefined : typesetter.line(sign, style, box),
      code: typesetter.line(text, style, {
        ...box,
        left: box.left + GUTTER * measureTextWidth('0', 'code', size),
      }),
      // How far below its place the row stands until the added lines are there.
      offset: sign === '+' ? 0 : oldY - middleY(box),
    };
  });
  return { panel, rows };
}
