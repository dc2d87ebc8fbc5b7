import type { Card as CardScene } from './cards';
import { leftPart } from './geometry';
import { visible } from './plot/plot';
import { Badge } from './badge.view';
import { Fade } from './fade.view';
import { easeOut } from './motion';
import { Panel, Rect } from './shapes.view';
import { Swarm } from './scatter.view';
import { Text, Texts } from './typography/text.view';
import { useTheme } from './colors.view';

export function Card({ scene, shown, proven }: { scene: CardScene; shown: number; proven: number }) {
  const theme = useTheme();
  const grown = easeOut(proven);
  const mean = scene.scatter?.mean;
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
            {bar && <Rect box={visible(leftPart(bar, grown))} radius={6} fill={theme[color]} />}
          </g>
        ))}
        {scene.scatter && (
          <>
            <Swarm scene={scene.scatter} color={theme.gpu} fallen={proven} marked={proven} />
            {mean && <path d={`M${mean.x} ${scene.scatter.range.bottom - 8}l9 15h-18z`} fill={theme.timer} />}
            <Text label={scene.scatter.caption} />
            <Text label={mean?.caption} color={theme.timer} />
            <Texts labels={scene.scatter.ends} color={theme.accent} />
          </>
        )}
      </Fade>
    </Fade>
  );
}
