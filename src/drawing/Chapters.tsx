import { ACTS } from '../storyboard/cues';
import { LEFT, RIGHT } from '../storyboard/layout';
import type { Pose } from '../storyboard/schedule';
import { easeInOut } from './motion';
import { COLOR } from './theme';

const GAP = 12;
const WIDTH = (RIGHT - LEFT + GAP) / ACTS.length - GAP;

/** Steps once per act. A bar that crept on would keep every frame from being at rest. */
export function Chapters({ pose }: { pose: Pose }) {
  return ACTS.map((act, index) => {
    const segment = { x: LEFT + index * (WIDTH + GAP), y: 28, height: 8, rx: 4 };
    const reached = act === 'launch' ? 1 : easeInOut(pose[act].rearrange);
    return (
      <g key={act}>
        <rect {...segment} width={WIDTH} fill={COLOR.edge} />
        <rect {...segment} width={WIDTH * reached} fill={COLOR.accent} />
      </g>
    );
  });
}
