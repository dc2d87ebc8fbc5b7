// Draws a listing, with a highlight that moves from line to line as the code runs.
import { HIGHLIGHT_TINT, tint } from '../colors';
import { type Box, lerp, progressBetween } from '../geometry';
import { easeInOut, fadeInAfterMorph, lerpBox } from '../motion';
import { Panel, Rect } from '../shapes';
import { useTheme } from '../theme';
import { CodeText, Text } from '../typography/text';
import type { CodeLine, Listing } from './listing';

/** The opacity of a line that has not run yet. */
const UNRUN_OPACITY = 0.62;

const findLine = (listing: Listing, name: string) => listing.lines.find((line) => line.name === name);

function LineHighlight({ line, panel }: { line: CodeLine; panel: Box }) {
  const theme = useTheme();
  const box = { ...line.row, left: panel.left + 8, right: panel.right - 8 };
  return (
    <g data-lit={line.name}>
      <Rect box={box} fill={tint(theme[line.color], HIGHLIGHT_TINT, theme.code)} />
      <Rect box={{ ...box, right: box.left + 8 }} fill={theme[line.color]} />
    </g>
  );
}

interface CodePanelProps {
  /** The previous act's listing. Without it, the panel fades in. */
  from?: Listing;
  to: Listing;
  /** The progress from one listing to the other. The lines that both have move, and the others fade. */
  morph?: number;
  /**
   * A line runs as the cue of its name starts, and is highlighted until the next line runs. Without cues, all
   * lines count as run.
   */
  cues?: Partial<Record<string, number>>;
}

export function CodePanel({ from, to, morph = 1, cues }: CodePanelProps) {
  const theme = useTheme();
  const previous = from ?? to;
  const easedMorph = easeInOut(morph);
  const panel = lerpBox(previous.panel, to.panel, easedMorph);
  const runLines = cues ? to.lines.filter(({ name, cue = name }) => cues[cue]) : to.lines;
  const currentLine = cues && runLines.at(-1);
  const highlighted = morph < 1 ? [] : runLines.filter((line) => line.key ?? line === currentLine);
  const removedLines = previous.lines.filter(({ name }) => !findLine(to, name));

  return (
    <g data-part="code" opacity={from ? 1 : progressBetween(morph, 0.3, 1)}>
      <Panel box={panel} fill={theme.code} />
      {highlighted.map((line) => (
        <LineHighlight key={line.name} line={line} panel={panel} />
      ))}
      {removedLines.map(({ name, code }) => (
        <CodeText key={name} label={code} opacity={1 - progressBetween(morph, 0, 0.25)} />
      ))}
      {to.lines.map((line) => {
        const { name, code, comment } = line;
        const previousCode = findLine(previous, name)?.code;
        const hasRun = runLines.includes(line);
        const y = lerp(previousCode?.y ?? code.y, code.y, easedMorph);
        const size = lerp(previousCode?.size ?? code.size, code.size, easedMorph);
        const opacity = (hasRun ? 1 : UNRUN_OPACITY) * (previousCode ? 1 : fadeInAfterMorph(morph));
        const commentColor = highlighted.includes(line) ? theme.syntax.stressed : theme.syntax.comment;
        return (
          <g key={name}>
            <CodeText label={{ ...code, y, size }} opacity={opacity} />
            {hasRun && <Text label={comment} color={commentColor} />}
          </g>
        );
      })}
    </g>
  );
}
