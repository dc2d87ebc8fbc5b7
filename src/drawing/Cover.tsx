import { TONE_COLOR } from '../storyboard/captions';
import type { CoverScene } from '../storyboard/cover';
import { Lanes } from './Lanes';
import { Logo } from './Logo';
import { Text, Texts } from './Text';
import { useTheme } from './theme';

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
