import type { ReactNode } from 'react';
import { HIGHLIGHT, tint } from '../colors';
import { mix, part } from '../geometry';
import type { Listing } from './listing';
import { arrival, easeInOut, mixBoxes } from '../motion';
import { Panel, Rect } from '../shapes.view';
import { CodeText, Text } from '../typography/text.view';
import { useTheme } from '../colors.view';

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
  const panel = mixBoxes(from.panel, to.panel, moved);
  const named = (listing: Listing, name: string) => listing.lines.find((line) => line.name === name);
  const run = to.lines.filter(({ name }) => cues?.[name] ?? !cues);
  const lit = morph < 1 ? [] : run.filter((line) => line.key ?? (cues && line === run.at(-1) && !settled));

  return (
    <g data-part="code" opacity={given ? 1 : part(morph, 0.3, 1)}>
      <Panel box={panel} fill={theme.code} />
      {children}
      {lit.map(({ name, row, color }) => {
        const box = { ...row, left: panel.left + 8, right: panel.right - 8 };
        return (
          <g key={name} data-lit={name}>
            <Rect box={box} fill={tint(theme[color], HIGHLIGHT, theme.code)} />
            <Rect box={{ ...box, right: box.left + 8 }} fill={theme[color]} />
          </g>
        );
      })}
      {from.lines
        .filter(({ name }) => !named(to, name))
        .map(({ name, code }) => (
          <CodeText key={name} label={code} opacity={1 - part(morph, 0, 0.25)} />
        ))}
      {to.lines.map((line) => {
        const { name, code, comment } = line;
        const earlier = named(from, name)?.code;
        const brightness = run.includes(line) ? 1 : NOT_YET_RUN;
        return (
          <g key={name}>
            <CodeText
              label={{ ...code, y: mix(earlier?.y ?? code.y, code.y, moved) }}
              opacity={brightness * (earlier ? 1 : arrival(morph))}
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
