import { analyze } from '../measurement/analysis/analyze';
import { chooseRun } from '../measurement/formats/read';
import { type Act, ACTS, cuesFor } from '../storyboard/cues';
import { FPS } from '../storyboard/format';
import { LEFT, TRACK_LEFT } from '../storyboard/layout';
import type { Props } from '../storyboard/props';
import { scalesOf } from '../storyboard/scale';
import { checklistScene } from './explainer/checklist/scene';
import { coverScene } from '../storyboard/cover';
import { eventsScene } from './explainer/events/scene';
import { footerScene } from '../storyboard/footer';
import { launchScene } from './explainer/call/scene';
import { listingsOf } from '../storyboard/listing';
import { naiveScene } from './explainer/naive/scene';
import { type SpeechScene, speechScene } from '../storyboard/speech';
import { type Script, scriptOf, sentencesOf } from './explainer/script';
import { type Timeline, timelineOf } from '../storyboard/schedule';
import { STYLE } from '../storyboard/typography/faces';
import { Typesetter } from '../storyboard/typography/typesetter';

const CHARACTERS_PER_SECOND = 17;

function readingWarnings(script: Script, timeline: Timeline): string[] {
  return ACTS.flatMap((act, index) => {
    const { from, to } = timeline.acts[act];
    const length = sentencesOf(script.speech[act]).join('').length;
    const most = Math.floor(((to - from) / FPS) * CHARACTERS_PER_SECOND);
    return length > most
      ? [`Act ${index + 1} has ${length} characters, and a viewer can read ${most} in its time.`]
      : [];
  });
}

/** Everything that the video shows and when. `props.timings` holds the measurement, which messages call `name`. */
export function storyboardOf(props: Props, name = 'The "timings" prop') {
  const analysis = analyze(chooseRun(props.timings, name, props));
  const script = scriptOf(analysis, props);
  const { times, words } = script;
  const scales = scalesOf(times, words.notation);
  const cues = cuesFor({
    zooms: scales.closeUp > scales.whole,
    busyShare: times.submit / (Math.max(times.submit, times.wall) || 1),
  });
  const timeline = timelineOf(cues, props);

  const type = new Typesetter();
  const laneName = (text: string) =>
    type.set(text, STYLE.label, { left: LEFT, right: TRACK_LEFT - 12, y: 0 });
  const speech = Object.fromEntries(ACTS.map((act) => [act, speechScene(script.speech[act], type)]));
  const listings = listingsOf(script, type);
  const scenes = {
    speech: speech as Record<Act, SpeechScene>,
    laneNames: { cpu: laneName(words.lanes.cpu), gpu: laneName(words.lanes.gpu) },
    listings,
    launch: launchScene(script, timeline.cues.launch, type),
    naive: naiveScene(script, scales, type),
    events: eventsScene(script, scales.whole, listings.events, type),
    checklist: checklistScene(script, type),
    footer: footerScene(script, type),
    cover: coverScene(script, type),
  };

  /** What the author should know before posting, one line each. */
  const notices = [
    ...analysis.findings.map(({ code, message }) => `Finding ${code}: ${message}`),
    ...[
      ...(script.gpu ? [] : [`${name} names no GPU. Give one with --gpu-name, or the gpuName prop.`]),
      ...type.warnings(),
      ...readingWarnings(script, timeline),
    ].map((warning) => `Warning: ${warning}`),
  ];

  return { script, timeline, scales, ...scenes, notices };
}

export type Storyboard = ReturnType<typeof storyboardOf>;
