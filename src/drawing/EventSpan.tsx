import { barBand, MEASURED_LANES, ORIGIN } from '../storyboard/layout';
import { xAt } from '../storyboard/scale';
import type { EventSpan as EventSpanScene } from '../storyboard/bars';
import { easeOut } from './motion';
import { COLOR } from './theme';
import { Bar, Outline } from './shapes';
import { BarText, Text } from './Text';

interface EventSpanProps {
  scene: EventSpanScene;
  scale: number;
  elapsedMs: number;
  explained: number;
}

/** The kernels' total is not placed in time, so it comes with the labels and not with the playhead. */
export function EventSpan({ scene: { label, kernels }, scale, elapsedMs, explained }: EventSpanProps) {
  return (
    <>
      <Outline
        left={ORIGIN}
        right={xAt(elapsedMs, scale)}
        band={barBand(MEASURED_LANES.gpu)}
        color={COLOR.gpu}
        measures="event"
      />
      <Text label={label} opacity={explained} />
      {kernels && explained > 0 && (
        <>
          <Bar
            left={ORIGIN}
            right={xAt(kernels.ms * easeOut(explained), scale)}
            band={kernels.band}
            color={COLOR.gpu}
            measures="kernels"
          />
          <BarText label={kernels.label} color={COLOR.gpu} opacity={explained} />
        </>
      )}
    </>
  );
}
