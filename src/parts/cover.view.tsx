import { TONE_COLOR } from './captions';
import type { CoverScene } from './cover';
import { Lanes } from './lanes.view';
import { Logo } from './logo.view';
import { Text, Texts } from './typography/text.view';
import { useTheme } from './colors.view';

export function Cover({ scene }: { scene: CoverScene }) {
  const theme = useTheme();
  return (
    <g data-part="cover">
      <Texts labels={scene.topic} color={theme.accent} />
      <Logo place={scene.logo} />
      <Texts labels={scene.lead} />
      <Texts labels={scene.punch} color={theme[TONE_COLOR[scene.tone]]} />
      <Lanes lanes={scene.bars.map((bar) => bar.lane)} />
      {scene.bars.map(({ name, figure, lane }) => (
        <g key={name.y}>
          <Text label={name} />
          <Text label={figure} color={theme[lane.color]} />
        </g>
      ))}
    </g>
  );
}
