import { formatDuration } from '../../../measurement/units';
import { LEFT, MEASURED_LANES, middleOf, ORIGIN, RIGHT } from '../../../storyboard/layout';
import { type Scales, xAt } from '../../../storyboard/scale';
import type { Script } from '../script';
import { STYLE } from '../../../storyboard/typography/faces';
import { type Label, leastWidth, type Typesetter } from '../../../storyboard/typography/typesetter';
import {
  type BarLabel,
  barLabel,
  type EventSpan,
  eventSpanOf,
  fitsInside,
  PAST_BAR,
  solidFrom,
} from '../../../storyboard/bars';

export interface NaiveScene {
  reading: Label;
  callout?: Label;
  bracketY: number;
  /** On the launch while it is long enough to carry it. */
  callLabel: BarLabel;
  /** Points at the launch once it is too short for that. */
  pointer?: Label;
  gpu: { kind: 'work'; running?: Label; label: BarLabel } | ({ kind: 'span' } & EventSpan);
}

const READING = { role: 'label', face: 'strong', size: 58 } as const;
const CALLOUT = { role: 'sentence', face: 'display', size: 84 } as const;
const READING_SLOT = { left: ORIGIN - 4, right: RIGHT, y: 428 };

function workOf(script: Script, scales: Scales, type: Typesetter): NaiveScene['gpu'] {
  const { times, words, figures, analysis } = script;
  const y = middleOf(MEASURED_LANES.gpu);
  const solidPart = (scale: number) => {
    const right = Math.min(RIGHT, xAt(times.whole, scale));
    return { left: solidFrom(xAt(times.submit, scale), right), right, y };
  };
  const { work, synced, betweenEvents } = words.bars;
  const describe =
    analysis.lesson.kind === 'missed-work' ? synced : script.eventsShowWork ? work : betweenEvents;
  const running = { ...solidPart(scales.closeUp), align: 'end' } as const;
  return {
    kind: 'work',
    running: scales.closeUp > scales.whole ? type.set(words.bars.running, STYLE.figure, running) : undefined,
    label: barLabel(describe(figures.whole), STYLE.figure, solidPart(scales.whole), type),
  };
}

export function naiveScene(script: Script, scales: Scales, type: Typesetter): NaiveScene {
  const { times, words, figures, analysis } = script;
  const { kind } = analysis.lesson;
  const y = middleOf(MEASURED_LANES.cpu);
  const callBar = (scale: number) => ({ left: ORIGIN, right: xAt(times.submit, scale), y });
  const callText = kind === 'no-early-return' ? words.bars.busy : words.bars.launch;
  const zooms = scales.closeUp > scales.whole;

  const afterCall = { left: callBar(scales.whole).right + PAST_BAR.gap, right: PAST_BAR.right, y };
  const needsPointer = zooms || !fitsInside(callText, STYLE.figure, callBar(scales.whole));
  const pointer = words.bars.allItTimed(figures.submit);
  const { callout } = script.speech.naive;
  const hasRoom = leastWidth(pointer, STYLE.label) <= afterCall.right - afterCall.left;
  const closeUpTime = zooms ? formatDuration(times.submit, words.notation) : figures.submit;

  return {
    reading: type.set(`t1 − t0 = ${closeUpTime}`, READING, READING_SLOT),
    callout: callout
      ? type.set(callout, CALLOUT, { left: LEFT, right: RIGHT, y: 437, align: 'middle' })
      : undefined,
    bracketY: 480,
    callLabel: barLabel(callText, STYLE.figure, callBar(scales.closeUp), type),
    pointer: needsPointer && hasRoom ? type.set(pointer, STYLE.label, afterCall) : undefined,
    gpu:
      kind === 'asynchronous' || kind === 'missed-work'
        ? workOf(script, scales, type)
        : { kind: 'span', ...eventSpanOf(script, MEASURED_LANES.gpu, scales.whole, type) },
  };
}
