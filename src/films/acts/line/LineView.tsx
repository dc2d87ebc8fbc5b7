import { Bars } from '../../../parts/plot/plot.view';
import { CodePanel } from '../../../parts/code/listing.view';
import { Lanes } from '../../../parts/lanes.view';
import { easeInOut, mixBoxes } from '../../../parts/motion';
import { Rect } from '../../../parts/shapes.view';
import { Text } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import { HIGHLIGHT, tint } from '../../../parts/colors';
import { leftPart, mix, part } from '../../../parts/geometry';
import type { ViewProps } from '../../act';
import type { lineAct } from './act';

export function LineView({ scene, cues }: ViewProps<ReturnType<typeof lineAct>>) {
  const theme = useTheme();
  const { from, lit, held } = scene;
  const [arrived, dropped] = [part(cues.rearrange, 0.8, 1), easeInOut(cues.drop)];
  const light = leftPart(lit, easeInOut(cues.light));
  return (
    <>
      <Lanes lanes={scene.lanes} from={from.lanes} morph={cues.rearrange} />
      <CodePanel
        from={from.listing}
        to={scene.listing}
        morph={part(cues.rearrange, from.listing ? 0 : 0.5, 1)}
      >
        <Rect box={light} fill={tint(theme.timer, HIGHLIGHT, theme.code)} />
        {cues.light > 0 && <Rect box={{ ...lit, right: lit.left + 8 }} fill={theme.timer} />}
        <Text label={scene.share} color={theme.syntax.stressed} opacity={part(cues.light, 0.8, 1)} />
      </CodePanel>
      <g opacity={arrived}>
        <Bars bars={scene.bars} nowX={Infinity} />
        <Text label={scene.idle} color={theme.gpu} />
        <Text label={scene.note} color={theme.faint} />
      </g>
      {cues.drop > 0 && cues.drop < 1 && (
        <Rect
          box={mixBoxes(lit, held.box, dropped)}
          fill={theme.timer}
          opacity={mix(HIGHLIGHT, 1, dropped ** 2)}
        />
      )}
      {cues.drop === 1 && <Bars bars={[held]} nowX={Infinity} />}
    </>
  );
}
