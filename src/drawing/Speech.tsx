import { LEFT, middleOf, VERDICT } from '../storyboard/layout';
import type { SpeechScene } from '../storyboard/speech';
import { COLOR, tint, TONE_COLOR } from './theme';
import { Badge } from './Badge';
import { Fade } from './Fade';
import { Panel } from './shapes';
import { Text } from './Text';

interface SpeechProps {
  scene: SpeechScene;
  entered: number;
  concluded?: number;
}

/** An act's title, its sentence and its verdict. */
export function Speech({ scene: { tone, title, subtitle, verdict }, entered, concluded = 0 }: SpeechProps) {
  const color = TONE_COLOR[tone];
  const keyword = title.text.indexOf(':') + 1;
  return (
    <>
      <Fade shown={entered} dy={36}>
        <Text label={title}>
          <tspan fill={color}>{title.text.slice(0, keyword)}</tspan>
          {title.text.slice(keyword)}
        </Text>
        <Text label={subtitle} color={COLOR.accent} />
      </Fade>
      {verdict && (
        <Fade shown={concluded} dy={-30}>
          <Panel band={VERDICT} fill={tint(color, 0.12)} stroke={color} strokeWidth={3} />
          <Badge tone={tone} x={LEFT + 66} y={middleOf(VERDICT)} size={78} shown={concluded} />
          <Text label={verdict.headline} color={tone === 'info' ? COLOR.text : color} />
          <Text label={verdict.detail} color={tone === 'info' ? color : COLOR.text} />
        </Fade>
      )}
    </>
  );
}
