import { sum } from 'd3-array';
import type { Analysis } from '../../measurement/analysis/analyze';
import type { FindingCode } from '../../measurement/analysis/findings/finding';
import type { Facts } from '../../storyboard/facts';
import type { Words } from '../../storyboard/words';
import { choose } from './choose';

type Variant<Group> = Exclude<keyof Group, 'title' | 'cautionTitle' | 'doubtTitle'>;

/** Which lines the explainer says. The analysis has judged the measurement; this chooses what to tell. */
export interface Story {
  cover: keyof Words['cover'];
  call: Variant<Words['call']>;
  timer: Variant<Words['timer']>;
  events: Variant<Words['events']>;
  cure: keyof Words['cures'];
}

/** Even the right snippet does not show the GPU's time. */
export const eventsMislead = ({ events }: Story): boolean =>
  ['tooShort', 'gpuAlone', 'noGpuWork', 'inconsistent'].includes(events);

/** It does, but something else makes that time doubtful. */
export const eventsAreDoubted = ({ events }: Story): boolean =>
  ['slowTail', 'sharedGpu', 'profiled', 'outputDiffers'].includes(events);

/** With no more kernels than this, there is no fan of threads to see. */
const FEW_KERNELS = 4;
const TELLING_RATIO = 4 / 3;
const SAME_RATIO = 1.05;

/** A short kernel that still fills most of the event time is timed well enough to tell as usual. */
const isMostlyLaunch = ({ found, busy = 0, event }: Facts) => found('too-short') && busy <= event / 2;

function isMostlyCopying({ run, wait, kernels, whole }: Facts): boolean {
  if (!run.timeline) return wait !== undefined && kernels === 0;
  const copies = run.timeline.totals.filter(({ kind }) => kind !== 'kernel' && kind !== 'fill');
  return sum(copies, (it) => it.sumUs) / 1000 > whole * 0.6;
}

function callStory({ lesson, breakdown }: Analysis, facts: Facts, lanes: number): Story['call'] {
  const { found, wait, kernels = 0, run } = facts;
  const { starved, idleMs = 0 } = breakdown ?? {};
  const cause = lesson.kind === 'no-early-return' ? lesson.cause : undefined;
  return choose<Story['call']>(
    [
      ['inconsistent', found('inconsistent-clocks')],
      ['noGpuWork', found('no-gpu-work')],
      [run.timeline && lanes > 1 ? 'sideStream' : 'missedWork', found('missed-work')],
      ['launchBlocking', found('launch-blocking')],
      [
        wait === undefined ? 'copy' : 'blockingCopy',
        isMostlyCopying(facts) && (wait !== undefined || lesson.kind === 'asynchronous'),
      ],
      ['hiddenSync', wait !== undefined && (!starved || wait > idleMs)],
      ['launches', starved?.cause === 'launches'],
      ['hostWork', starved?.cause === 'host-work'],
      ['gpuIdle', starved !== undefined],
      ['tooShort', isMostlyLaunch(facts)],
      ['fullQueue', cause === 'full-queue'],
      ['held', facts.submit * TELLING_RATIO > facts.whole],
      ['queue', run.timeline && kernels > FEW_KERNELS],
    ],
    'asynchronous',
  );
}

function timerStory({ lesson }: Analysis, facts: Facts, call: Story['call']): Story['timer'] {
  if (call === 'inconsistent' || call === 'noGpuWork' || call === 'tooShort') return call;
  if (lesson.kind === 'no-early-return') return lesson.timersAgree ? 'agrees' : 'differs';
  const ratio = facts.whole / facts.submit;
  if (Math.max(ratio, 1 / ratio) <= SAME_RATIO) return 'agrees';
  return ratio >= TELLING_RATIO && Number.isFinite(ratio) ? 'tooLow' : 'differs';
}

function eventsStory(facts: Facts, call: Story['call']): Story['events'] {
  const { found, busy, event } = facts;
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  return choose<Story['events']>(
    [
      ['missedWork', found('missed-work')],
      ['outputDiffers', found('output-differs')],
      ['sharedGpu', found('shared-gpu')],
      ['profiled', found('profiled')],
      [busy ? 'gpuAlone' : 'tooShort', call === 'tooShort'],
      ['slowTail', found('slow-tail')],
      ['work', facts.eventIsWork],
      ['partlyIdle', busy !== undefined && busy > 0 && busy < event * 0.99],
    ],
    'span',
  );
}

const CURES_OF_DOUBTS: [FindingCode, Story['cure']][] = [
  ['inconsistent-clocks', 'inconsistent'],
  ['no-gpu-work', 'noGpuWork'],
  ['missed-work', 'missedWork'],
  ['output-differs', 'badOutput'],
  ['launch-blocking', 'launchBlocking'],
  ['shared-gpu', 'sharedGpu'],
  ['profiled', 'profiled'],
  ['slow-tail', 'slowTail'],
];

function syncCure({ breakdown }: Analysis, call: Story['call']): Story['cure'] {
  const { kind, site } = breakdown?.hiddenSync ?? {};
  if (site?.inside?.startsWith('GradScaler')) return 'gradScaler';
  return call === 'blockingCopy' || kind === 'pageable-copy' || kind === 'upload'
    ? 'pageableCopy'
    : 'hiddenSync';
}

/** What makes the numbers false comes first, then what makes the call slow, then the habits of inference. */
function cureOf(analysis: Analysis, { found, mode, run }: Facts, call: Story['call']): Story['cure'] {
  const doubt = CURES_OF_DOUBTS.find(([code]) => found(code))?.[1];
  if (doubt) return doubt;
  // A mask holds infinities on purpose.
  if (run.output?.notFinite === 'nan') return 'badOutput';
  if (call === 'hiddenSync' || call === 'blockingCopy') return syncCure(analysis, call);
  if (call === 'launches' || call === 'hostWork' || call === 'copy' || call === 'fullQueue') return call;
  return choose<Story['cure']>(
    [
      ['launches', call === 'gpuIdle'],
      [run.autograd?.training ? 'forgotBoth' : 'forgotNoGrad', found('autograd-on')],
      ['tooShort', found('too-short')],
      ['training', mode === 'training'],
      ['forgotEval', mode === 'inference' && run.autograd?.training],
      ['inference', mode === 'inference'],
    ],
    'ifInference',
  );
}

function coverStory(facts: Facts, call: Story['call'], timer: Story['timer']): Story['cover'] {
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  if (facts.found('missed-work')) return 'missedWork';
  if (facts.found('slow-tail')) return 'slowTail';
  if (call === 'hiddenSync' || call === 'blockingCopy' || call === 'tooShort') return call;
  return choose<Story['cover']>(
    [
      ['gpuIdle', call === 'launches' || call === 'hostWork' || call === 'gpuIdle'],
      ['timerLies', timer === 'tooLow'],
      ['timerAgrees', timer === 'agrees'],
    ],
    'timerDiffers',
  );
}

/** `lanes` is how many of the GPU's streams are drawn. */
export function storyOf(analysis: Analysis, facts: Facts, lanes: number): Story {
  const call = callStory(analysis, facts, lanes);
  const timer = timerStory(analysis, facts, call);
  return {
    cover: coverStory(facts, call, timer),
    call,
    timer,
    events: eventsStory(facts, call),
    cure: cureOf(analysis, facts, call),
  };
}
