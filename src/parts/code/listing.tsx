import type { ReactNode } from 'react';
import { toPlainText } from '../../common/plain-text';
import { shortenTo } from '../../common/shorten';
import { type ColorName, HIGHLIGHT_TINT, tint } from '../colors';
import { type Box, splitIntoGrid, boxHeight, inset, lerp, progressBetween, boxWidth } from '../geometry';
import type { LayoutKit } from '../layout-kit';
import { fadeInAfterMorph, easeInOut, lerpBox } from '../motion';
import { Panel, Rect } from '../shapes';
import { useTheme } from '../theme';
import { MIN_FONT_SIZE, STYLE } from '../typography/faces';
import { measureTextWidth } from '../typography/measure';
import { CodeText, Text } from '../typography/text';
import { getLabelBox, type Label } from '../typography/typesetter';
import { wrapCode } from './python';

export interface Statement {
  /** The line lights up on the cue of this name. A name that two listings share keeps its line on screen. */
  name: string;
  text: string;
  /** The highlight's colour, which is that of the line's effect in the lanes. */
  color: ColorName;
  comment?: string;
  /** The line that the act is about: once lit, it stays lit. */
  key?: boolean;
}

interface CodeLine extends Omit<Statement, 'text' | 'comment'> {
  row: Box;
  code: Label;
  comment?: Label;
}

export interface Listing {
  panel: Box;
  lines: CodeLine[];
}

const PADDING = { x: 26, y: 13 };
const LARGE_CODE = { ...STYLE.code, size: 44 };
/** From one line to the next, in ems. */
const [LEAST_PITCH, PITCH] = [1.25, 1.65];

/** Listings whose lines travel between acts must be given the same `size`. */
export function layOutListing(
  statements: Statement[],
  panel: Box,
  size: number,
  { typesetter, layout }: LayoutKit,
): Listing {
  const style = { ...STYLE.code, size: size / layout.typeScale };
  const rows = splitIntoGrid(inset(panel, PADDING.x, PADDING.y), 1, statements.length, 0);
  const lines = statements.map(({ text, comment, ...rest }, index) => {
    const row = rows[index] ?? panel;
    const code = typesetter.line(text, style, row);
    const after = { ...row, left: getLabelBox(code).right + size * 0.6 };
    return {
      ...rest,
      row,
      code,
      comment: typesetter.firstFitting(comment ? [`# ${comment}`] : [], style, after, 'end'),
    };
  });
  return { panel, lines };
}

/** The largest size at which `text` fits a panel. */
export function fitCodeSize(text: string, panel: Box, { typesetter }: LayoutKit): number {
  return typesetter.line(text, STYLE.code, inset(panel, PADDING.x, PADDING.y)).size;
}

/** A user's code as lines: tabs become spaces, and the common indent and the blank lines at its ends go. */
export function splitCodeLines(code: string): string[] {
  const lines = code
    .replace(/^\s*\n|\s+$/g, '')
    .replaceAll('\t', '    ')
    .split(/\r?\n/);
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return code.trim() ? lines.map((line) => toPlainText(line.slice(indent)).normalize().trimEnd()) : [];
}

/** A line in at most `most` rows. One that cannot be shown whole gives way to a comment that says so. */
export function wrapCodeOrOmit(
  line: string,
  columns: number,
  most: number,
  { words, warnings }: LayoutKit,
): string[] {
  const rows = wrapCode(line, columns);
  if (rows && rows.length <= most) return rows;
  warnings.add(`The line "${shortenTo(line.trim(), 80)}" is too long for the video, and is left out.`);
  return [`# ${words.comments.longLine}`];
}

/** How many characters of code fit across a panel at this size. */
export const countCodeColumns = (panel: Box, size: number): number =>
  Math.floor(boxWidth(inset(panel, PADDING.x)) / measureTextWidth('0', 'code', size));

/** How many rows of code fit down a panel at the least size. */
export const countCodeRows = (panel: Box): number =>
  Math.floor(boxHeight(inset(panel, PADDING.x, PADDING.y)) / (MIN_FONT_SIZE.code * LEAST_PITCH));

/** Long lines are wrapped, and a mark stands for the last ones if they do not fit. */
function wrappedToFit(statements: Statement[], room: Box, kit: LayoutKit): Statement[] {
  const [columns, most] = [countCodeColumns(room, MIN_FONT_SIZE.code), countCodeRows(room)];
  const lines = statements.map((it) =>
    wrapCodeOrOmit(it.text, columns, most, kit).map((text, row) => ({
      ...it,
      name: it.name + '+'.repeat(row),
      text,
    })),
  );
  if (lines.flat().length <= most) return lines.flat();
  const kept = lines.filter((_, at) => lines.slice(0, at + 1).flat().length < most);
  kit.warnings.add(`The code has ${lines.length} lines, and only ${kept.length} fit in the video.`);
  return [...kept.flat(), { name: 'the rest', text: '…', color: 'accent' }];
}

/** A listing at the top of `room`, as large as its widest line allows and only as tall as it needs. */
export function fitListing(statements: Statement[], room: Box, kit: LayoutKit): Listing {
  const inner = inset(room, PADDING.x, PADDING.y);
  const kept = wrappedToFit(statements, room, kit);
  const row = { ...inner, bottom: inner.top + boxHeight(inner) / kept.length };
  const size = Math.min(...kept.map(({ text }) => kit.typesetter.line(text, LARGE_CODE, row).size));
  const bottom = Math.min(room.bottom, room.top + kept.length * size * PITCH + 2 * PADDING.y);
  return layOutListing(kept, { ...room, bottom }, size, kit);
}

const NOT_YET_RUN = 0.62;

interface CodePanelProps {
  /** The earlier act's code. Without it, the panel fades in. */
  from?: Listing;
  to: Listing;
  /** Lines that both listings have travel; the rest fade. */
  morph?: number;
  /** A line lights as the cue of its name starts, and stays lit until the next line's does. With no cues, all are bright. */
  cues?: Partial<Record<string, number>>;
  /** Switches the highlight off on all lines but the key one. */
  settled?: boolean;
  /** Drawn on the panel, under the code. */
  children?: ReactNode;
}

export function CodePanel({ from: given, to, morph = 1, cues, settled = false, children }: CodePanelProps) {
  const theme = useTheme();
  const from = given ?? to;
  const moved = easeInOut(morph);
  const panel = lerpBox(from.panel, to.panel, moved);
  const named = (listing: Listing, name: string) => listing.lines.find((line) => line.name === name);
  const run = to.lines.filter(({ name }) => cues?.[name] ?? !cues);
  const lit = morph < 1 ? [] : run.filter((line) => line.key ?? (cues && line === run.at(-1) && !settled));

  return (
    <g data-part="code" opacity={given ? 1 : progressBetween(morph, 0.3, 1)}>
      <Panel box={panel} fill={theme.code} />
      {children}
      {lit.map(({ name, row, color }) => {
        const box = { ...row, left: panel.left + 8, right: panel.right - 8 };
        return (
          <g key={name} data-lit={name}>
            <Rect box={box} fill={tint(theme[color], HIGHLIGHT_TINT, theme.code)} />
            <Rect box={{ ...box, right: box.left + 8 }} fill={theme[color]} />
          </g>
        );
      })}
      {from.lines
        .filter(({ name }) => !named(to, name))
        .map(({ name, code }) => (
          <CodeText key={name} label={code} opacity={1 - progressBetween(morph, 0, 0.25)} />
        ))}
      {to.lines.map((line) => {
        const { name, code, comment } = line;
        const earlier = named(from, name)?.code;
        const brightness = run.includes(line) ? 1 : NOT_YET_RUN;
        return (
          <g key={name}>
            <CodeText
              label={{ ...code, y: lerp(earlier?.y ?? code.y, code.y, moved) }}
              opacity={brightness * (earlier ? 1 : fadeInAfterMorph(morph))}
            />
            {run.includes(line) && (
              <Text label={comment} color={theme.syntax[lit.includes(line) ? 'stressed' : 'comment']} />
            )}
          </g>
        );
      })}
    </g>
  );
}
