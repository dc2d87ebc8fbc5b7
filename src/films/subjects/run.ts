import { ifKnown } from '../../common/if-known';
import { screenText } from '../../common/screen-text';
import type { TimeUnit } from '../../common/units';
import type { Analysis } from '../../measurement/analysis/analyze';
import type { Run } from '../../measurement/run';
import { type Credits, shortGpuName } from '../../parts/footer';
import type { Kit } from '../../parts/kit';
import type { DrawnCall } from '../../parts/plot/call';
import type { Words } from '../../words';
import { countOf, factorOf, percentOf, timeOf, unitOf } from '../../words/figures';
import { type Figures, type Say, withValue } from '../../words/say';
import { caveatsOf, graveCaveatsOf } from './caveats';
import { measuredCall } from './measured-call';
import { type Quoted, quoted } from './quoted';
import { type RunStory, runStoryOf } from './run-story';
import { SKETCHES } from './sketches';
import type { Names } from './subjects';

/** One measurement, ready to be told in one language. Acts, cover, subtitles and post all read from it. */
export interface RunSubject extends Quoted {
  story: RunStory;
  call: DrawnCall;
  /** What `say` puts into placeholders. */
  figures: Figures;
  say: Say;
  unit: TimeUnit;
  show: (ms: number) => string;
  count: (value: number) => string;
  /** Labels for the GPU's longest bar, the longest first. `gpuNames` give its time, and `workNames` its code. */
  gpuNames: string[];
  workNames: string[];
  code: string;
  gpu: string | undefined;
  workload: string;
  credits: Credits;
  /** With the lesser caveats too, for a film in which the exact times matter. */
  fullCredits: Credits;
}

/** What the act "call" plays. */
export interface Played {
  /** A recorded call, a sketch of its kind, or the diagram of the queue. */
  call: DrawnCall | 'diagram';
  /** Says what kind of picture this is. */
  note: string;
  /** The file and line that waits. */
  site?: string;
  /** Labels for work whose start is unknown, the longest first. */
  gpuNames?: string[];
}

export const NEEDS_RUN = 'a measurement. A trace holds no event timing, and makes the profile film only';

export const [FORWARD, TRAINING_STEP] = ['model(x)', 'train_step()'];

/** The probe calls unnamed work "model.py:make", of which only the function means anything to a viewer. */
export const withoutFile = (name: string): string => screenText(name).replace(/^\S+\.py:(?=\S)/, '');

/** The names of several runs, with their files where only those tell them apart. */
export function namesApart(runs: Run[]): string[] {
  const full = runs.map(({ workload }) => screenText(workload.name));
  const short = full.map(withoutFile);
  return new Set(short).size < new Set(full).size ? full : short;
}

function gpuNamesOf(
  { busy, whole }: Quoted,
  { events }: RunStory,
  show: RunSubject['show'],
  { labels }: Words,
): string[] {
  if (events === 'missedWork') return [withValue(labels.wholeCall, show(whole))];
  const isKnown = busy && ['work', 'partlyIdle', 'gpuAlone'].includes(events);
  return [isKnown ? withValue(labels.work, show(busy)) : withValue(labels.byEvents, show(whole))];
}

function holderOf({ diagnosis: { pace }, breakdown }: Analysis) {
  if (pace === 'gpu' || pace === 'copies') return 'cpuWaitedAnyway';
  return breakdown?.starved ? 'allCpuBound' : 'callHoldsCpu';
}

/** The run's own call. A file with no timeline gets a sketch of its kind of call, if there is one. */
export function playedOf({ run, waitSite, story, call, gpuNames }: RunSubject, { labels }: Words): Played {
  const { timeline } = run;
  const sketch = timeline ? undefined : SKETCHES[story.call];
  const note = sketch ? labels.diagram : timeline ? labels.underProfiler : labels.noTimeline;
  return { call: sketch ?? call, note, site: waitSite, gpuNames };
}

/** `sharedUnit` is given by a film that shows this measurement beside another. */
export function runSubjectOf(analysis: Analysis, names: Names, kit: Kit, sharedUnit?: TimeUnit): RunSubject {
  const { words } = kit;
  const known = quoted(analysis);
  const { run, submit, whole } = known;
  const call = measuredCall(known);
  const story = runStoryOf(known, call.streams.length);

  const unit = sharedUnit ?? unitOf(submit, call.end);
  const show = (ms: number) => timeOf(ms, unit, words);
  const count = (value: number) => countOf(value, words);
  const gpu = run.device.name && screenText(run.device.name);
  const workload = names.workload || withoutFile(run.workload.name);
  const figures = {
    timer: show(submit),
    events: show(known.event),
    synced: show(known.wall),
    total: show(whole),
    factor: story.call === 'inconsistent' ? undefined : factorOf(whole, submit, words),
    busy: ifKnown(known.busy, show),
    idle: ifKnown(known.idleShare, percentOf),
    wait: ifKnown(known.wait, show),
    saving: ifKnown(analysis.diagnosis.cheapSyncShare, (share) => percentOf(Math.max(share, 0.01))),
    held: words.labels[holderOf(analysis)],
    mean: ifKnown(known.mean, show),
    kernels: ifKnown(known.kernels, (kernels) => words.counts.kernels(count(kernels), kernels)),
    runs: ifKnown(run.sampleCount, (runs) => words.counts.runs(count(runs), runs)),
    gpu: gpu && shortGpuName(gpu),
    workload,
  };

  // A forward pass cannot stand for a step with a backward one.
  const code = known.mode === 'training' && names.code === FORWARD ? TRAINING_STEP : names.code;
  const isTotalOnly = call.streams.flat().some(({ kind }) => kind === 'total');
  const gpuNames = [
    ...(isTotalOnly && story.events === 'partlyIdle'
      ? [withValue(words.labels.workSomewhere, show(known.busy ?? 0))]
      : []),
    ...gpuNamesOf(known, story, show, words),
  ];
  const whose = { names: gpu ? [shortGpuName(gpu), workload] : [workload], channel: names.channel };
  const isPlaced = call.streams.flat().every(({ kind }) => kind !== 'window');
  return {
    ...known,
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
    credits: { ...whose, ...graveCaveatsOf(analysis, words) },
    fullCredits: { ...whose, ...caveatsOf(analysis, words) },
  };
}
