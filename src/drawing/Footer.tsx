import type { FooterScene } from '../storyboard/footer';
import { COLOR } from './theme';
import { Text } from './Text';

export function Footer({ scene }: { scene: FooterScene }) {
  return (
    <g data-part="footer">
      <Text label={scene.subject} color={COLOR.faint} />
      <Text label={scene.method} color={COLOR.faint} />
      <Text label={scene.channel} color={COLOR.accent} />
    </g>
  );
}
