import type { Analysis } from '../../measurement/analysis/analyze';
import { formatNumber, type TimeUnit } from '../../measurement/units';
import { caveatsOf } from '../../storyboard/caveats';
import { type Facts, factsOf, tidy } from '../../storyboard/facts';
import { factorOf, percentOf, timeOf, unitOf } from '../../storyboard/figures';
import { type Credits, shortGpuName } from '../../storyboard/footer';
import { logoOf } from '../../storyboard/logo';
import type { Call } from '../../storyboard/plot/call';
import { measuredCall } from '../../storyboard/plot/measured-call';
import type { Props } from '../../storyboard/props';
import { Voice } from '../../storyboard/words/voice';
import type { Wording } from '../../storyboard/words/wording';
import { type Story, storyOf } from './story';

/** What is told of one measurement in one language. Acts, cover, subtitles and post all read from it. */
export interface Script {
  facts: Facts;
  story: Story;
  call: Call;
  voice: Voice;
  unit: TimeUnit;
  show: (ms: number) => string;
  count: (value: number) => string;
  /** For the GPU's longest bar, the fullest first: with its time, and as the code that it runs. */
  gpuNames: string[];
  workNames: string[];
  code: string;
  gpu: string | undefined;
  workload: string;
  credits: Credits;
}

const [FORWARD, TRAINING_STEP] = ['model(x)', 'train_step()'];

function gpuNamesOf(
  { busy, whole }: Facts,
  { events }: Story,
  show: Script['show'],
  { labels }: Wording,
): string[] {
  if (events === 'missedWork') return [labels.wholeCall(show(whole))];
  const isKnown = busy && ['work', 'partlyIdle', 'gpuAlone'].includes(events);
  return [isKnown ? labels.work(show(busy)) : labels.byEvents(show(whole))];
}

/** `ownUnit` is for a film that shows this measurement beside another. */
export function scriptOf(analysis: Analysis, props: Props, words: Wording, ownUnit?: TimeUnit): Script {
  const facts = factsOf(analysis);
  const { run, submit, whole } = facts;
  const call = measuredCall(facts, analysis.breakdown);
  const story = storyOf(analysis, facts, call.streams.length);

  const unit = ownUnit ?? unitOf(submit, call.end);
  const show = (ms: number) => timeOf(ms, unit, words);
  const count = (value: number) => formatNumber(value, words.notation, 21);
  const known = (value: number | undefined, write: (value: number) => string) =>
    value === undefined ? undefined : write(value);
  const gpu = run.device.name && tidy(run.device.name);
  const workload = tidy(props.workloadName ?? '') || tidy(run.workload.name);
  const voice = new Voice(words.lines, props.words?.[props.locale], {
    timer: show(submit),
    events: show(facts.event),
    synced: show(facts.wall),
    total: show(whole),
    factor: story.call === 'inconsistent' ? undefined : factorOf(whole, submit, words),
    busy: known(facts.busy, show),
    idle: known(facts.idleShare, percentOf),
    wait: known(facts.wait, show),
    mean: known(facts.mean, show),
    kernels: known(facts.kernels, (kernels) => words.counts.kernels(count(kernels), kernels)),
    runs: known(run.sampleCount, (runs) => words.counts.runs(count(runs), runs)),
    gpu: gpu && shortGpuName(gpu),
    workload,
  });

  // A forward pass cannot stand for a step with a backward one.
  const code = facts.mode === 'training' && props.code === FORWARD ? TRAINING_STEP : tidy(props.code);
  const isTotalOnly = call.streams.flat().some(({ kind }) => kind === 'total');
  const gpuNames = [
    ...(isTotalOnly && story.events === 'partlyIdle'
      ? [words.labels.workSomewhere(show(facts.busy ?? 0))]
      : []),
    ...gpuNamesOf(facts, story, show, words),
  ];
  const isPlaced = call.streams.flat().every(({ kind }) => kind !== 'span');
  return {
    facts,
    story,
    call,
    voice,
    unit,
    show,
    count,
    gpuNames,
    workNames: isPlaced ? [code] : gpuNames,
    code,
    gpu,
    workload,
    credits: {
      names: gpu ? [shortGpuName(gpu), workload] : [workload],
      ...caveatsOf(facts, words),
      channel: tidy(props.channel),
      logo: props.logo ? logoOf(props.logo) : undefined,
    },
  };
}
