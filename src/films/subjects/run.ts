import type { Analysis } from '../../measurement/analysis/analyze';
import type { Run } from '../../measurement/run';
import { formatNumber, type TimeUnit } from '../../measurement/units';
import { caveatsOf } from '../../storyboard/caveats';
import { type Facts, factsOf } from '../../storyboard/facts';
import { factorOf, percentOf, timeOf, unitOf } from '../../storyboard/figures';
import { type Credits, shortGpuName } from '../../storyboard/footer';
import type { Kit } from '../../storyboard/kit';
import { logoOf } from '../../storyboard/logo';
import type { DrawnCall } from '../../storyboard/plot/call';
import { measuredCall } from '../../storyboard/plot/measured-call';
import type { Props } from '../../storyboard/props';
import { screenText } from '../../storyboard/typography/screen-text';
import type { Words } from '../../storyboard/words';
import { type Figures, filled, type Say } from '../../storyboard/words/say';
import { type Story, storyOf } from './run-story';

/** One measurement, ready to be told in one language. Acts, cover, subtitles and post all read from it. */
export interface RunSubject {
  analysis: Analysis;
  facts: Facts;
  story: Story;
  call: DrawnCall;
  /** What `say` puts into placeholders. */
  figures: Figures;
  say: Say;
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

/** The probe calls unnamed work "model.py:make", of which only the function means anything to a viewer. */
export const withoutFile = (name: string): string => screenText(name).replace(/^\S+\.py:(?=\S)/, '');

/** The names of several runs, with their files where only those tell them apart. */
export function namesApart(runs: Run[]): string[] {
  const full = runs.map(({ workload }) => screenText(workload.name));
  const short = full.map(withoutFile);
  return new Set(short).size < new Set(full).size ? full : short;
}

function gpuNamesOf(
  { busy, whole }: Facts,
  { events }: Story,
  show: RunSubject['show'],
  { labels }: Words,
): string[] {
  if (events === 'missedWork') return [filled(labels.wholeCall, show(whole))];
  const isKnown = busy && ['work', 'partlyIdle', 'gpuAlone'].includes(events);
  return [isKnown ? filled(labels.work, show(busy)) : filled(labels.byEvents, show(whole))];
}

/** `ownUnit` is for a film that shows this measurement beside another. */
export function runSubjectOf(analysis: Analysis, props: Props, kit: Kit, ownUnit?: TimeUnit): RunSubject {
  const { words } = kit;
  const facts = factsOf(analysis);
  const { run, submit, whole } = facts;
  const call = measuredCall(facts, analysis.breakdown);
  const story = storyOf(analysis, facts, call.streams.length);

  const unit = ownUnit ?? unitOf(submit, call.end);
  const show = (ms: number) => timeOf(ms, unit, words);
  const count = (value: number) => formatNumber(value, words.notation, 21);
  const known = (value: number | undefined, write: (value: number) => string) =>
    value === undefined ? undefined : write(value);
  const gpu = run.device.name && screenText(run.device.name);
  const workload = screenText(props.workloadName ?? '') || withoutFile(run.workload.name);
  const figures = {
    timer: show(submit),
    events: show(facts.event),
    synced: show(facts.wall),
    total: show(whole),
    factor: story.call === 'inconsistent' ? undefined : factorOf(whole, submit, words),
    busy: known(facts.busy, show),
    idle: known(facts.idleShare, percentOf),
    wait: known(facts.wait, show),
    saving: known(analysis.diagnosis.cheapSyncShare, (share) => percentOf(Math.max(share, 0.01))),
    mean: known(facts.mean, show),
    kernels: known(facts.kernels, (kernels) => words.counts.kernels(count(kernels), kernels)),
    runs: known(run.sampleCount, (runs) => words.counts.runs(count(runs), runs)),
    gpu: gpu && shortGpuName(gpu),
    workload,
  };

  // A forward pass cannot stand for a step with a backward one.
  const code = facts.mode === 'training' && props.code === FORWARD ? TRAINING_STEP : screenText(props.code);
  const isTotalOnly = call.streams.flat().some(({ kind }) => kind === 'total');
  const gpuNames = [
    ...(isTotalOnly && story.events === 'partlyIdle'
      ? [filled(words.labels.workSomewhere, show(facts.busy ?? 0))]
      : []),
    ...gpuNamesOf(facts, story, show, words),
  ];
  const isPlaced = call.streams.flat().every(({ kind }) => kind !== 'window');
  return {
    analysis,
    facts,
    story,
    call,
    figures,
    say: kit.sayWith(figures),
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
      ...caveatsOf(analysis, words),
      channel: screenText(props.channel),
      logo: props.logo ? logoOf(props.logo) : undefined,
    },
  };
}
