import { LEFT, RIGHT } from '../storyboard/layout';
import type { Listing } from '../storyboard/listing';
import { easeInOut, mix, mixBands, part } from './motion';
import { COLOR, tint, TOKEN_COLOR } from './theme';
import { Panel } from './shapes';
import { CodeText, Text } from './Text';

/** A line's turn to run: it lights as `progress` leaves 0, and stays lit until the next line's turn. */
export interface Turn {
  line: string;
  color: string;
  progress: number;
}

const NOT_YET_RUN = 0.7;

interface CodePanelProps {
  from: Listing;
  to: Listing;
  /** Lines that both listings have travel; the rest fade. */
  morph: number;
  turns: Turn[];
}

/** The line that the video is about: once lit, it stays lit. */
const KEY_LINE = 'wait';

function Highlights({ listing, turns }: { listing: Listing; turns: Turn[] }) {
  const run = turns.filter((it) => it.progress > 0);
  return listing.lines.map(({ name, code }) => {
    const turn = run.find((it) => it.line === name);
    if (!turn || (turn !== run.at(-1) && name !== KEY_LINE)) return null;
    const row = { x: LEFT + 8, y: code.y - listing.lineHeight / 2, height: listing.lineHeight };
    return (
      <g key={name} data-lit={name}>
        <rect {...row} width={RIGHT - LEFT - 16} rx={10} fill={tint(turn.color, 0.18, COLOR.code)} />
        <rect {...row} width={8} rx={4} fill={turn.color} />
      </g>
    );
  });
}

export function CodePanel({ from, to, morph, turns }: CodePanelProps) {
  const moved = easeInOut(morph);
  const panel = mixBands(from.panel, to.panel, moved);
  const named = (listing: Listing, name: string) => listing.lines.find((line) => line.name === name);
  const arrived = part(morph, 0.6, 1);
  const leaving = 1 - part(morph, 0, 0.35);
  return (
    <g data-part="code">
      <Panel band={panel} fill={COLOR.code} />
      {morph >= 1 && <Highlights listing={to} turns={turns} />}
      {from.lines
        .filter((line) => !named(to, line.name) && line.code.y - from.lineHeight / 2 > panel.top)
        .map((line) => (
          <CodeText key={line.name} label={line.code} opacity={leaving} />
        ))}
      {to.lines.map(({ name, code, comment }) => {
        const earlier = named(from, name)?.code;
        const turn = turns.find((it) => it.line === name);
        const hasRun = !turn || turn.progress > 0;
        const brightness = hasRun ? 1 : NOT_YET_RUN;
        return (
          <g key={name}>
            <CodeText
              label={{ ...code, y: mix(earlier?.y ?? code.y, code.y, moved) }}
              opacity={earlier ? mix(1, brightness, moved) : arrived * brightness}
            />
            <Text
              label={comment}
              color={name === KEY_LINE ? COLOR.timer : TOKEN_COLOR.comment}
              opacity={turn && hasRun ? part(morph, 0.85, 1) : 0}
            />
          </g>
        );
      })}
    </g>
  );
}
