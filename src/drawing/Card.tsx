import type { Card as CardScene } from '../storyboard/cards';
import { middleY, mix } from '../storyboard/geometry';
import { visible } from '../storyboard/plot/plot';
import type { Scatter as ScatterScene } from '../storyboard/scatter';
import { Badge } from './Badge';
import { Fade } from './Fade';
import { easeOut } from './motion';
import { Panel, Rect, Stroke } from './shapes';
import { Text, Texts } from './Text';
import { useTheme } from './theme';

/** The runs spread out from their median. */
export function Scatter({
  scene: { range, medianX, dots, caption, ends },
  grown,
}: {
  scene: ScatterScene;
  grown: number;
}) {
  const { gpu, text, accent } = useTheme();
  const whisker = `M${range.left} ${middleY(range) - 14}v28m0 -14H${range.right}m0 -14v28`;
  return (
    <g data-part="samples">
      {dots.length === 0 && <Stroke d={whisker} color={gpu} width={6} />}
      {dots.map(({ x, y }, index) => (
        <circle
          key={index}
          cx={mix(medianX, x, grown)}
          cy={y}
          r={dots.length > 60 ? 5 : 7}
          fill={gpu}
          fillOpacity={0.8}
        />
      ))}
      <Stroke d={`M${medianX} ${range.top - 1}V${range.bottom + 1}`} color={text} width={4} />
      <Text label={caption} />
      <Texts labels={ends} color={accent} />
    </g>
  );
}

export function Card({ scene, shown, proven }: { scene: CardScene; shown: number; proven: number }) {
  const theme = useTheme();
  const grown = easeOut(proven);
  return (
    <Fade shown={shown} dy={30}>
      <Panel box={scene.panel} />
      <Badge scene={scene.badge} shown={shown} />
      <Texts labels={scene.lines} />
      <Fade shown={proven}>
        {scene.rows.map(({ name, figure, bar, color }) => (
          <g key={name.y}>
            <Text label={name} color={theme.accent} />
            <Text label={figure} color={theme[color]} />
            {bar && (
              <Rect
                box={visible({ ...bar, right: mix(bar.left, bar.right, grown) })}
                radius={6}
                fill={theme[color]}
              />
            )}
          </g>
        ))}
        {scene.scatter && <Scatter scene={scene.scatter} grown={grown} />}
      </Fade>
    </Fade>
  );
}
