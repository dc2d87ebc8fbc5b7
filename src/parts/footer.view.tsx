import type { FooterScene } from './footer';
import { Logo } from './logo.view';
import { Text, Texts } from './typography/text.view';
import { useTheme } from './colors.view';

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
