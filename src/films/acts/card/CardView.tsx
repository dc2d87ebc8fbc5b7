import { CodePanel } from '../../../parts/code/listing.view';
import { Fade } from '../../../parts/fade.view';
import { Texts } from '../../../parts/typography/text.view';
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
