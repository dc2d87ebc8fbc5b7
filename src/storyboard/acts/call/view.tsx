// Draws one frame of the explainer's first act.
import { lerp, progressBetween } from '../../../parts/geometry';
import { fadeInAfterMorph } from '../../../parts/motion';
import { Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { CallTimeline } from '../../../parts/timeline/call-timeline';
import { linkToPath } from '../../../parts/timeline/launch-link';
import { QueueItems } from '../../../parts/timeline/queue';
import { Texts } from '../../../parts/typography/text';
import type { ViewProps } from '../../act';
import { StageView } from '../../scenes/stage';
import type { layOutStagedCall } from './layout';

/** A thread is drawn over this many pixels of the playhead's way, and arrives as its launch is made. */
const THREAD_LEAD = 30;

/** The playhead starts slowly, because the launches are what this act is about. */
const easePlay = (progress: number) => progress ** 1.4;

export function StagedCallView({ scene, cues }: ViewProps<typeof layOutStagedCall>) {
  const { cpu, faint } = useTheme();
  const { stage } = scene;
  const playedX = cues.play > 0 ? lerp(stage.axis.origin, scene.stopX, easePlay(cues.play)) : -1;
  const nowX = scene.playsToEnd && cues.play >= 1 ? Infinity : playedX;
  return (
    <>
      <StageView stage={stage} cues={cues} />
      {scene.threads.map((thread) => {
        const drawn = progressBetween(nowX, thread.toX - THREAD_LEAD, thread.toX);
        return (
          drawn > 0 && <Stroke key={thread.toX} d={linkToPath(thread)} color={cpu} width={3} drawn={drawn} />
        );
      })}
      <Texts labels={scene.notes} color={faint} opacity={fadeInAfterMorph(cues.rearrange)} />
      <CallTimeline scene={scene.timeline} nowX={nowX} />
      <QueueItems queue={stage.queue} items={scene.queued} nowX={nowX} />
    </>
  );
}
