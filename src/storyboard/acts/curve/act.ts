import { defineAct, OPENING_CUES } from '../../act';
import { IllustrationView } from '../../scenes/illustration';
import { drawCurveChart } from '../../scenes/curve-chart';

/** What the size does, and what sets the pace at each size. */
export const curve = defineAct({
  needs:
    'a sweep: one workload on one GPU, from one `measure --size`, given with --series or the "series" prop',
  measuredAs: 'sweep',
  select: ({ series }) => (series?.kind === 'curve' ? series : undefined),
  layOut: (subject, kit) => ({
    name: 'The curve',
    seconds: 9.5,
    cues: { ...OPENING_CUES, draw: [0.75, 3.75], verdict: [3.83, 4.17] } as const,
    captions: {
      tone: 'info',
      title: subject.say((it) => it.series.curve.titles[subject.curve.of]),
      headline: subject.say((it) => it.series.curve.shapes[subject.shape].headline),
      detail: subject.say((it) => it.series.curve.paces[subject.pace].detail),
    },
    scene: drawCurveChart(subject, kit),
  }),
  View: IllustrationView,
});
