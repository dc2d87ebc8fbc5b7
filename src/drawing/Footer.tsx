import type { FooterScene } from '../storyboard/footer';
import { Logo } from './Logo';
import { Text, Texts } from './Text';
import { useTheme } from './theme';

export function Footer({ scene }: { scene: FooterScene }) {
  const { faint, accent } = useTheme();
  return (
    <g data-part="footer">
      <Texts labels={scene.lines} color={faint} />
      <Logo place={scene.logo} />
      <Text label={scene.channel} color={accent} />
    </g>
  );
}
