import { pairs } from 'd3-array';
import { HIGHLIGHT, legible, tint } from '../../../parts/colors';
import { leftPart, mix, part, squareAround } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import { arrival, easeInOut, mixBoxes, overshoot } from '../../../parts/motion';
import { visible } from '../../../parts/plot/plot';
import { Panel, Rect, Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { Text } from '../../../parts/typography/text';
import { defineAct, type Handover, OPENING, type ViewProps } from '../../act';
import type { CurveSubject } from '../../subjects/curve';
import { chartOf, DOT_RADIUS } from './chart';

const CUES = { ...OPENING, draw: [0.75, 3.75], verdict: [3.83, 4.17] } as const;

/** The curve is drawn from left to right, over a background that shows what sets the pace. */
function curveAct(subject: CurveSubject, kit: Kit, previous: Handover) {
  const { curve, shape, pace, say } = subject;
  const chart = chartOf(subject, kit);
  const ends = [chart.zones[0], chart.zones.at(-1)].flatMap((zone) => zone ?? []);
  return {
    name: 'The curve',
    seconds: 9.5,
    cues: CUES,
    captions: {
      tone: 'info',
      title: say((it) => it.series.curve.titles[curve.of]),
      headline: say((it) => it.series.curve.shapes[shape].headline),
      detail: say((it) => it.series.curve.paces[pace].detail),
    } as const,
    scene: { ...chart, from: previous.sides ?? previous.lanes },
    leaves: { sides: ends.map(({ box, color }) => ({ track: box, color, names: [] })) },
  };
}

/** How far the pen travels while a dot pops up. */
const POP = 56;

/** The last act's tracks become the background, and its bars shrink into the first and last dots. */
function CurveView({ scene, cues }: ViewProps<typeof curveAct>) {
  const theme = useTheme();
  const { zones, dots, from } = scene;
  const [moved, arrived] = [easeInOut(cues.rearrange), arrival(cues.rearrange)];
  const penX = mix(zones[0]?.box.left ?? 0, zones.at(-1)?.box.right ?? 0, cues.draw);
  const drawn = pairs(dots).flatMap(([a, b]) => {
    const done = part(penX, a.x, b.x);
    return done > 0 ? `M${a.x} ${a.y}L${mix(a.x, b.x, done)} ${mix(a.y, b.y, done)}` : [];
  });
  return (
    <g opacity={from ? 1 : arrived}>
      {zones.map(({ box, color, name }, at) => {
        const fill = tint(theme[color], HIGHLIGHT, theme.panel);
        const earlier = (from?.[at] ?? from?.at(-1))?.track ?? box;
        return (
          <g key={at}>
            <Panel box={mixBoxes(earlier, box, moved)} radius={16} />
            <Rect box={{ ...box, right: Math.min(box.right, penX) }} radius={16} fill={fill} />
            <Text
              label={name}
              color={legible(theme[color], fill)}
              opacity={part(penX, box.left, box.left + POP)}
            />
          </g>
        );
      })}
      <Stroke d={drawn.join('')} color={theme.text} width={7} />
      {dots.map(({ x, y, color, figure, tick }, at) => {
        const reached = part(penX, x - 8, x - 8 + POP);
        const isEnd = at === 0 || at === dots.length - 1;
        const bar = isEnd ? from?.at(at === 0 ? 0 : -1) : undefined;
        const radius = (dots.length > 16 ? DOT_RADIUS / 2 : DOT_RADIUS) * (isEnd ? 1 : overshoot(reached));
        const dot = squareAround(x, y, radius);
        const start = bar?.filled && visible(leftPart(bar.track, bar.filled));
        return (
          <g key={at}>
            {start && moved < 1 ? (
              <Rect box={mixBoxes(start, dot, moved)} radius={16} fill={theme[color]} />
            ) : (
              <circle
                cx={x}
                cy={y}
                r={Math.max(0, radius)}
                fill={theme[color]}
                opacity={arrived}
                data-point
              />
            )}
            <Text label={figure} opacity={reached} />
            <Text label={tick} color={theme.faint} opacity={arrived} />
          </g>
        );
      })}
      <Text label={scene.note} color={theme.faint} opacity={arrived} />
    </g>
  );
}

export const curve = defineAct({
  needs: 'a sweep: one workload on one GPU, measured once at each --size and given with --series',
  measuredAs: 'sweep',
  subject: ({ series }) => (series?.kind === 'curve' ? series : undefined),
  make: curveAct,
  View: CurveView,
});
