import { Beads, Fan } from '../../../parts/plot/fan.view';
import { Lanes } from '../../../parts/lanes.view';
import { arrival } from '../../../parts/motion';
import { Playhead } from '../../../parts/shapes.view';
import { Texts } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import { mix, part } from '../../../parts/geometry';
import { extentOf } from '../../../parts/lanes';
import type { ViewProps } from '../../act';
import type { callAct } from './act';
import { DiagramView } from './DiagramView';

/** The cover's bars turn into the lanes, and the call plays under a playhead. */
export function CallView({ scene, cues }: ViewProps<ReturnType<typeof callAct>>) {
  const { faint } = useTheme();
  const { picture, lanes } = scene;
  const arrived = arrival(cues.rearrange);
  const nowX = cues.play > 0 ? mix(...scene.play, cues.play) : -1;
  const playhead = { x: Math.max(nowX, scene.play[0]), over: extentOf(lanes) };
  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Texts labels={scene.notes} color={faint} opacity={arrived} />
      {'diagram' in picture ? (
        <>
          <DiagramView scene={picture.diagram} nowX={nowX} shown={arrived} />
          <Playhead x={playhead.x} over={lanes[1].track} opacity={arrived} />
        </>
      ) : (
        <>
          <Fan scene={picture.fan} nowX={cues.play < 1 ? nowX : Infinity} />
          <Playhead {...playhead} opacity={arrived * (1 - part(cues.play, 0.95, 1))} />
          {cues.play < 1 && <Beads threads={picture.fan.threads} nowX={nowX} />}
        </>
      )}
    </>
  );
}
