// The act "curve": a chart of a sweep over sizes, which shows at which sizes the CPU or the GPU sets the pace.
import type { LayoutKit } from '../../../parts/layout-kit';
import type { CurveStory } from '../../../story/curve';
import { defineAct, OPENING_CUES } from '../../act';
import { drawCurveChart } from '../../scenes/curve-chart';
import { IllustrationView } from '../../scenes/illustration';

const CUES = { ...OPENING_CUES, draw: [0.75, 3.75], verdict: [3.83, 4.17] } as const;

function layOutCurveAct(story: CurveStory, kit: LayoutKit) {
  const { say, shape, pace } = story;
  const captions = {
    tone: 'info',
    title: say((texts) => texts.series.curve.titles[story.curve.of]),
    headline: say((texts) => texts.series.curve.shapes[shape].headline),
    detail: say((texts) => texts.series.curve.paces[pace].detail),
  } as const;
  return { name: 'The curve', seconds: 9.5, cues: CUES, captions, scene: drawCurveChart(story, kit) };
}

export const curve = defineAct({
  needs:
    'a sweep: one workload on one GPU, from one `measure --size`, given with --series or the "series" prop',
  measuredAs: 'sweep',
  select: ({ series }) => (series?.kind === 'curve' ? series : undefined),
  layOut: layOutCurveAct,
  View: IllustrationView,
});
