import { type BarRow, barRowsOf } from '../../../parts/bar-rows';
import type { Captions } from '../../../parts/captions';
import { DIFF_ROOM, type DiffLine, fitsWhole } from '../../../parts/code/diff';
import { type Box, heightOf } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import type { Lane } from '../../../parts/lanes';
import type { Reading } from '../../../parts/readings';
import { type Act, type ActRecipe, type Handover, OPENING } from '../../act';
import { type ChangeSubject, NEEDS_CHANGE } from '../../subjects/change';
import { type PairSubject, readingsOf } from '../../subjects/pair';
import { type DiffPanel, diffPanelOf, heightFor } from './diff-panel';

const CUES = {
  ...OPENING,
  open: [0.92, 1.25],
  type: [1.25, 2],
  shrink: [2.08, 2.92],
  verdict: [2.83, 3.17],
} as const;

interface ChangeScene {
  diff: DiffPanel;
  /** The panel of the act before, which turns into the diff's. */
  fromPanel?: Box;
  bars: { row: BarRow; from?: Lane }[];
  /** The second bar is an estimate, and is drawn as an outline. */
  isEstimate?: boolean;
}

/** The code may take this much of the stage, or more if DIFF_ROOM needs it. */
const CODE_SHARE = 0.62;
const GAP = 22;

/** New lines are typed into the code, and the second bar shrinks from the old time to the new. */
export function diffAct(
  lines: DiffLine[],
  readings: Reading[],
  captions: Captions,
  kit: Kit,
  previous: Handover,
): Act<'change', ChangeScene, keyof typeof CUES> {
  const stage = { ...kit.layout.stage, top: kit.layout.stage.top - 12 };
  const height = Math.max(heightOf(stage) * CODE_SHARE, heightFor(DIFF_ROOM.rows));
  const diff = diffPanelOf(lines, { ...stage, bottom: stage.top + height }, kit);
  const rows = barRowsOf(readings, { ...stage, top: diff.panel.bottom + GAP }, kit);
  const from = previous.sides ?? previous.lanes;
  return {
    kind: 'change',
    name: 'The change',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: {
      diff,
      fromPanel: previous.listing?.panel,
      bars: rows.map((row, at) => ({ row, from: from?.[at] })),
    },
    leaves: { sides: rows.map(({ lane }) => lane) },
  };
}

function changeAct(pair: PairSubject, change: ChangeSubject, kit: Kit, previous: Handover) {
  const { source, lines, effect, output, isSlowToSetUp, say } = change;
  const cost: DiffLine[] = isSlowToSetUp
    ? [{ sign: ' ', text: `# ${say((it) => it.comparison.change.setup)}` }]
    : [];
  const captions = {
    tone: pair.story.tone,
    title: say((it) => it.comparison.change.titles[source]),
    headline: say((it) => it.comparison.change.effects[effect]),
    detail: say((it) => it.comparison.change.outputs[output]),
  };
  const withCost = [...lines, ...cost];
  return diffAct(fitsWhole(withCost) ? withCost : lines, readingsOf(pair.sides), captions, kit, previous);
}

export const change = {
  needs: NEEDS_CHANGE,
  make: ({ pair, change }, kit, previous) => pair && change && changeAct(pair, change, kit, previous),
} satisfies ActRecipe;
