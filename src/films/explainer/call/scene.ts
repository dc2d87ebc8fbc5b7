import type { CoverScene } from '../../../storyboard/cover';
import type { Act, Kit } from '../../../storyboard/film';
import { type Lane, type Lanes, lanesIn } from '../../../storyboard/lanes';
import type { Call } from '../../../storyboard/plot/call';
import { type Fan, fanOf } from '../../../storyboard/plot/fan';
import { axisFor, xAt } from '../../../storyboard/plot/plot';
import { type Speech, speechScene } from '../../../storyboard/speech';
import { STYLE } from '../../../storyboard/typography/faces';
import { boxOf, type Label } from '../../../storyboard/typography/typesetter';
import type { Script } from '../script';
import { CUES } from './cues';
import { type Diagram, diagramOf } from './diagram';
import { SKETCHES } from './sketches';

interface CallScene {
  from: Lane[];
  lanes: Lanes;
  /** Where the playhead starts and stops. */
  play: [number, number];
  picture: { fan: Fan } | { diagram: Diagram };
  /** What kind of picture this is, and the line of code that waits. */
  notes: Label[];
}

const NOTE_HEIGHT = 44;
/** Between the CPU's lane and the GPU's: a few threads need less room than a fan. */
const GAP_SHARE = { diagram: 0.57, fan: 0.52, few: 0.36 };
const FEW_THREADS = 3;

/** Plays `shown`: the script's own call, a sketch of its kind, or the diagram of the queue. */
export function callActOf(
  script: Script,
  shown: Call | 'diagram',
  speech: Speech,
  kit: Kit,
  cover: CoverScene,
): Act<'call', CallScene, keyof typeof CUES> {
  const { facts } = script;
  const { layout, type, words } = kit;
  const isDiagram = shown === 'diagram';
  const call = isDiagram ? script.call : shown;

  const stage = { ...layout.stage, bottom: layout.stage.bottom - NOTE_HEIGHT };
  const gap = GAP_SHARE[isDiagram ? 'diagram' : call.streams.flat().length > FEW_THREADS ? 'fan' : 'few'];
  const lanes = lanesIn(stage, isDiagram ? 1 : call.streams.length, gap, kit);
  const axis = axisFor(lanes[0], call.end);
  const diagram = isDiagram ? diagramOf(lanes, kit) : undefined;

  const { diagram: notToScale, underProfiler, noTimeline } = words.labels;
  const kind = shown !== script.call ? notToScale : facts.run.timeline ? underProfiler : noTimeline;
  const under = { ...lanes[0].track, top: stage.bottom + 8, bottom: layout.stage.bottom };
  const note = type.line(kind, STYLE.note, under, 'end');
  const site = isDiagram ? undefined : facts.waitSite;
  const siteNote = type.firstFitting(site ? [words.labels.syncAt(site), site] : [], STYLE.note, {
    ...under,
    right: boxOf(note).left - 24,
  });

  return {
    kind: 'call',
    name: 'The call',
    seconds: 6,
    cues: CUES,
    speech,
    speechScene: speechScene(speech, kit),
    scene: {
      from: cover.bars.map((bar) => bar.lane),
      lanes,
      play: [axis.origin, diagram?.restX ?? xAt(axis, call.end)],
      picture: diagram ? { diagram } : { fan: fanOf(call, lanes, axis, script.gpuNames, kit) },
      notes: siteNote ? [note, siteNote] : [note],
    },
  };
}

export const callOrSketch = ({ facts, story, call }: Script): Call =>
  (facts.run.timeline ? undefined : SKETCHES[story.call]) ?? call;

/** Act 1: what the call really does. */
export function callAct(script: Script, kit: Kit, cover: CoverScene) {
  const { story, voice, call } = script;
  const isDiagram =
    story.call === 'inconsistent' || (story.call === 'asynchronous' && call.streams.length === 1);
  const speech = {
    tone: ['asynchronous', 'queue', 'copy'].includes(story.call) ? 'info' : 'caution',
    title: voice.say((lines) => lines.call.title),
    ...voice.verdict((lines) => lines.call[story.call]),
  } as const;
  return callActOf(script, isDiagram ? 'diagram' : callOrSketch(script), speech, kit, cover);
}
