import { CodePanel } from '../../../drawing/CodePanel';
import { Fade } from '../../../drawing/Fade';
import { Texts } from '../../../drawing/Text';
import type { ViewProps } from '../../act';
import type { cardAct } from './act';

export function CardView({ scene: { from, listing, lines }, cues }: ViewProps<ReturnType<typeof cardAct>>) {
  return (
    <>
      {listing && <CodePanel from={from} to={listing} morph={cues.rearrange} />}
      <Fade shown={cues.verdict} dy={24}>
        <Texts labels={lines} />
      </Fade>
    </>
  );
}
