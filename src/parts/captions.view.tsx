import { type CaptionsScene, type Tone, TONE_COLOR } from './captions';
import { Badge } from './badge.view';
import { Fade } from './fade.view';
import { Text, Texts } from './typography/text.view';
import { useTheme } from './colors.view';

interface CaptionsProps {
  scene: CaptionsScene;
  tone: Tone;
  entered: number;
  concluded: number;
}

/** An act's title and its verdict. */
export function Captions({
  scene: { title, headline, detail, badge },
  tone,
  entered,
  concluded,
}: CaptionsProps) {
  const color = useTheme()[TONE_COLOR[tone]];
  return (
    <>
      <Fade shown={entered} dy={30}>
        {title.map((label, row) => {
          const keyword = row === 0 ? label.text.indexOf(':') + 1 : 0;
          return (
            <Text key={row} label={label}>
              <tspan fill={color}>{label.text.slice(0, keyword)}</tspan>
              {label.text.slice(keyword)}
            </Text>
          );
        })}
      </Fade>
      <Fade shown={concluded} dy={24}>
        {badge && <Badge scene={badge} shown={concluded} />}
        <Texts labels={headline} color={color} />
        <Texts labels={detail} />
      </Fade>
    </>
  );
}
