// Draws one frame of the act "events".
import { lerp, progressBetween } from '../../../parts/geometry';
import { easeInOut, lerpBox } from '../../../parts/motion';
import { Fade, Rect } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { Bars } from '../../../parts/timeline/bars';
import { type Queue, QueueItem, QueueItems, QueueTrace } from '../../../parts/timeline/queue';
import { Text } from '../../../parts/typography/text';
import type { ViewProps } from '../../act';
import { StageView } from '../../scenes/stage';
import type { EventMarker, layOutEventsAct } from './layout';

interface MarkerProps {
  marker: EventMarker;
  queue: Queue;
  /** The progress of the event's way into the queue, and of its way from there to the GPU. */
  recorded: number;
  stamped: number;
}

function Marker({ marker, queue, recorded, stamped }: MarkerProps) {
  const color = useTheme().event;
  if (stamped <= 0) return <QueueItem queue={queue} work={marker.queued} arrived={recorded} color="event" />;
  const box = lerpBox(marker.queued.box, marker.line, easeInOut(stamped));
  return (
    <>
      {stamped >= 1 && <QueueTrace work={marker.queued} color="event" />}
      <Rect box={box} fill={color} data-marker={marker.name} />
      <Fade shown={progressBetween(stamped, 0.5, 1)} dy={-12}>
        <Text label={marker.stamp} color={color} />
      </Fade>
    </>
  );
}

/** The work starts slowly, so that most of it is still in the queue when `end` gets there. */
const easeWork = (progress: number) => progress ** 1.5;

export function EventsView({ scene, cues }: ViewProps<typeof layOutEventsAct>) {
  const theme = useTheme();
  const { stage, markers, queued, gap, isQuick } = scene;
  const { queue, axis } = stage;
  // The playhead runs to the call's return, and then on through the wait.
  const duringCallX = lerp(axis.origin, scene.returnedX, cues.call);
  const nowX = cues.call > 0 ? lerp(duringCallX, scene.endX, easeWork(cues.work)) : -1;
  const queueX = nowX < 0 ? -1 : lerp(...gap, progressBetween(nowX, axis.origin, scene.doneX));
  return (
    <>
      <StageView stage={stage} cues={cues} />
      <Bars
        bars={scene.cpuBars.filter((bar) => bar.measures !== 'synchronize' || cues.wait > 0)}
        nowX={nowX}
      />
      <Bars bars={scene.gpuBars} nowX={nowX} />
      <Text label={scene.idle} color={theme.gpu} opacity={cues.verdict} />
      {scene.trace && cues.work >= 1 && <QueueTrace work={scene.trace} color="queue" />}
      {isQuick || cues.call >= 1 ? (
        queued.map((work, index) => (
          <QueueItem key={index} queue={queue} work={work} arrived={cues.call} doneX={queueX} />
        ))
      ) : (
        <QueueItems queue={queue} items={queued} nowX={queueX} />
      )}
      <Marker marker={markers.start} queue={queue} recorded={cues.recordStart} stamped={cues.stampStart} />
      <Marker marker={markers.end} queue={queue} recorded={cues.recordEnd} stamped={cues.stampEnd} />
    </>
  );
}
