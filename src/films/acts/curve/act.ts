import { defineAct, OPENING } from '../../act';
import { DrawnView } from '../../scenes/drawn';
import { chartOf } from '../../scenes/curve';

/** What the size does, and what sets the pace at each size. */
export const curve = defineAct({
  needs:
    'a sweep: one workload on one GPU, from one `measure --size`, given with --series or the "series" prop',
  measuredAs: 'sweep',
  subject: ({ series }) => (series?.kind === 'curve' ? series : undefined),
  make: (subject, kit) => ({
    name: 'The curve',
    seconds: 9.5,
    cues: { ...OPENING, draw: [0.75, 3.75], verdict: [3.83, 4.17] } as const,
    captions: {
      tone: 'info',
      title: subject.say((it) => it.series.curve.titles[subject.curve.of]),
      headline: subject.say((it) => it.series.curve.shapes[subject.shape].headline),
      detail: subject.say((it) => it.series.curve.paces[subject.pace].detail),
    },
    scene: chartOf(subject, kit),
  }),
  View: DrawnView,
});
