// Draws the user's lines as a listing. Each has its number on the left and its share or count on the right, and is
// lit as strongly as it costs.
import { least, max, range, sum } from 'd3-array';
import { distinct } from '../../../common/collections';
import { wrapCodeOrOmit } from '../../../parts/code/listing';
import { wrapCode } from '../../../parts/code/python';
import { type ColorName, HIGHLIGHT_TINT } from '../../../parts/colors';
import { type Mark, stagger } from '../../../parts/drawing';
import { type Box, boxHeight, inset, sliceLeft } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { widenToHairline } from '../../../parts/shapes';
import { MIN_FONT_SIZE, STYLE } from '../../../parts/typography/faces';
import { measureTextWidth } from '../../../parts/typography/measure';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { arrangeAsSource, type ListedLine } from '../../../story/listed-lines';

const MAX_FONT_SIZE = 42;
const MAX_LINES = 5;
/** A line that is only context is left out if it wraps into more rows than this. */
const MAX_CONTEXT_ROWS = 3;
/** The distance between the rows of one wrapped line, in ems. */
const ROW_HEIGHT = 1.25;
/** A line has this much room above its text, and this much below it, where its bar lies. */
const LINE_PADDING = { top: 7, bottom: 13 };
const BAR_HEIGHT = 7;
const PANEL_PADDING = 8;
const TEXT_PADDING = 10;
const HEADING_HEIGHT = 42;
/** Two spaces, where the source has four, keep more lines whole on a phone. */
const INDENT = '  ';
const FIGURE_SIZE = 36;

interface ListingOptions {
  /** The colour of the device whose time the shares are of. */
  color: ColorName;
  /** Says what the shares are of. */
  heading: string;
}

/** The boxes of one listing's parts at one font size. */
function createRuler(lines: ListedLine[], room: Box, fontSize: number) {
  const content = inset(room, PANEL_PADDING + TEXT_PADDING, 0);
  const numberWidth = max(lines, ({ line }) => measureTextWidth(String(line), 'plain', MIN_FONT_SIZE.note));
  const codeLeft = content.left + (numberWidth ?? 0) + 14;
  const findCodeRight = ({ figure }: ListedLine) =>
    content.right - measureTextWidth(figure, 'strong', FIGURE_SIZE) - 12;
  const countColumns = (line: ListedLine) =>
    Math.floor((findCodeRight(line) - codeLeft) / measureTextWidth('0', 'code', fontSize));
  const measureLine = (rows: number) => rows * fontSize * ROW_HEIGHT + LINE_PADDING.top + LINE_PADDING.bottom;
  const rowCounts = lines.map((line) => wrapCode(line.code, countColumns(line))?.length ?? Infinity);
  const height = HEADING_HEIGHT + sum(rowCounts, measureLine) + PANEL_PADDING;
  return {
    fontSize,
    content,
    codeLeft,
    countColumns,
    measureLine,
    rows: sum(rowCounts),
    fits:
      height <= boxHeight(room) &&
      lines.every(({ role }, index) => role !== 'other' || (rowCounts[index] ?? 0) <= MAX_CONTEXT_ROWS),
  };
}

/** The costly line always stays. Each other line stays if it fits whole beside the more important ones. */
function pickFittingLines(listed: ListedLine[], room: Box): ListedLine[] {
  const picked = listed.slice(0, 1);
  for (const line of listed.slice(1)) {
    const lines = arrangeAsSource([...picked, line], INDENT);
    if (lines.length <= MAX_LINES && createRuler(lines, room, MIN_FONT_SIZE.code).fits) picked.push(line);
  }
  return arrangeAsSource(picked, INDENT);
}

/** Whether the costly line fits whole in the room, with the head of its loop. */
export function canListEssentials(listed: ListedLine[], room: Box): boolean {
  const essentials = listed.slice(0, 2).filter(({ role }) => role !== 'other');
  return createRuler(arrangeAsSource(essentials, INDENT), room, MIN_FONT_SIZE.code).fits;
}

/** A wrapped line reads worse than a smaller one, so this is the largest size that needs the fewest rows. */
function chooseRuler(lines: ListedLine[], room: Box, typeScale: number) {
  const sizes = range(Math.round(MAX_FONT_SIZE * typeScale), MIN_FONT_SIZE.code - 1, -1);
  const rulers = sizes.map((size) => createRuler(lines, room, size)).filter(({ fits }) => fits);
  return least(rulers, ({ rows }) => rows) ?? createRuler(lines, room, MIN_FONT_SIZE.code);
}

/** Draws the listing at the top of `room`, on a panel no taller than it needs. The cue `light` lights its lines. */
export function drawListing(
  listed: ListedLine[],
  room: Box,
  { color, heading }: ListingOptions,
  kit: LayoutKit,
) {
  const { typesetter, layout } = kit;
  const lines = pickFittingLines(listed, room);
  const { fontSize, content, codeLeft, countColumns, measureLine } = chooseRuler(
    lines,
    room,
    layout.typeScale,
  );
  const codeStyle = { ...STYLE.code, size: fontSize / layout.typeScale };
  const noteStyle = { ...STYLE.note, size: MIN_FONT_SIZE.note / layout.typeScale };
  const figureStyle = { ...STYLE.figure, size: FIGURE_SIZE / layout.typeScale };
  const rowHeight = fontSize * ROW_HEIGHT;
  const maxRows = Math.floor((boxHeight(room) - HEADING_HEIGHT - PANEL_PADDING - measureLine(0)) / rowHeight);

  const headingRow = { ...content, top: room.top + 6, bottom: room.top + HEADING_HEIGHT };
  const headingLabel = typesetter.line(heading, noteStyle, headingRow, 'end');
  const fileBox = { ...headingRow, right: getLabelBox(headingLabel).left - 24 };
  const files = distinct(lines.map(({ file }) => file)).join(', ');
  // The function's name tells where the line is called from, such as a loader's `collate`.
  const name = listed[0]?.function;
  const places =
    name && /^\w/.test(name) && lines.every(({ scope }) => scope === listed[0]?.scope)
      ? [`${files} · ${name}`]
      : [];
  const fileLabel = typesetter.firstFitting([...places, files], noteStyle, fileBox);
  const marks: Mark[] = listed[0]?.figure ? [{ label: headingLabel, color }] : [];
  if (fileLabel) marks.push({ label: fileLabel, color: 'faint' });

  let costlyBox: Box = headingRow;
  let top = headingRow.bottom;
  for (const [index, line] of lines.entries()) {
    const { role, share, scope } = line;
    const rows = wrapCodeOrOmit(line.code, countColumns(line), maxRows, kit);
    const box = { ...inset(room, PANEL_PADDING, 0), top, bottom: top + measureLine(rows.length) };
    const getRow = (row: number, left = content.left) => {
      const rowTop = box.top + LINE_PADDING.top + row * rowHeight;
      return { ...content, left, top: rowTop, bottom: rowTop + rowHeight };
    };
    // The costly line is lit last, so that the eye ends on it.
    const enters = role === 'costly' ? stagger('light', 1, 2, 0.55) : stagger('light', 0, 2, 0.45);
    if (index > 0 && scope !== lines[index - 1]?.scope)
      marks.push({ d: `M${box.left} ${top}H${box.right}`, color: 'faint', width: 2 });
    if (role === 'costly') marks.push({ box, color, strength: HIGHLIGHT_TINT, enters });
    if (share > 0) {
      const bar = widenToHairline(sliceLeft({ ...box, top: box.bottom - BAR_HEIGHT }, share));
      const moves: [[typeof enters, Box]] = [[enters, bar]];
      marks.push({ box: sliceLeft(bar, 0), moves, color, strength: role === 'costly' ? 1 : 0.55, enters });
    }
    marks.push(
      {
        label: typesetter.line(String(line.line), noteStyle, getRow(0)),
        color: role === 'costly' ? 'text' : 'faint',
      },
      ...rows.map((text, row): Mark => {
        const label = typesetter.line(text, codeStyle, getRow(row, codeLeft));
        return { label, color: 'text', isCode: true };
      }),
      {
        label: typesetter.line(line.figure, figureStyle, getRow(0), 'end'),
        color: ({ costly: 'text', loop: 'timer', other: 'faint' } as const)[role],
        enters,
      },
    );
    if (role === 'costly') costlyBox = box;
    top = box.bottom;
  }
  const panel = { ...room, bottom: top + PANEL_PADDING };
  return {
    panel,
    costlyBox,
    marks: [
      { box: panel, color: 'code', radius: 20 } as const,
      ...marks.map((mark): Mark => ({ ...mark, surface: 'code' })),
    ],
  };
}
