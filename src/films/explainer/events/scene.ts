import { FLAG_Y, MEASURED_LANES, middleOf, ORIGIN, RIGHT } from '../../../storyboard/layout';
import { xAt } from '../../../storyboard/scale';
import type { Script } from '../script';
import { STYLE } from '../../../storyboard/typography/faces';
import type { Label, Typesetter } from '../../../storyboard/typography/typesetter';
import { type BarLabel, barLabel, type EventSpan, eventSpanOf, fitsInside } from '../../../storyboard/bars';
import type { Listing } from '../../../storyboard/listing';

export interface Flag {
  /** The flag points away from the work, so that two close markers never collide. */
  side: -1 | 1;
  width: number;
  /** Centred on the origin, to be carried along. */
  label: Label;
  /** Where it waits for its turn: beside its `record()` in the code. */
  home: { x: number; y: number };
}

export interface EventsScene {
  flags: Record<'start' | 'end', Flag>;
  /** The event time: in the bracket between the stamps, or after them where they are too close. */
  reading: BarLabel;
  /** Beside the end marker, until the GPU reaches it. */
  queued?: Label;
  busy?: Label;
  waiting?: Label;
  gpu: { kind: 'work' | 'missed'; label?: BarLabel } | ({ kind: 'span' } & EventSpan);
}

const FLAG_HOME_LEFT = 392;

function flag(name: string, side: Flag['side'], line: Label | undefined, type: Typesetter): Flag {
  const label = type.set(name, STYLE.marker, { left: -60, right: 60, y: 0, align: 'middle' });
  const width = label.width + 24;
  return { side, width, label, home: { x: FLAG_HOME_LEFT + width / 2, y: line?.y ?? FLAG_Y } };
}

function gpuOf(script: Script, scale: number, type: Typesetter): EventsScene['gpu'] {
  const { times, words, analysis, code } = script;
  const y = middleOf(MEASURED_LANES.gpu);
  const stampX = xAt(times.event, scale);
  if (analysis.lesson.kind === 'asynchronous') {
    const bar = { left: ORIGIN, right: stampX, y };
    const style = { ...STYLE.code, size: 40 };
    return {
      kind: 'work',
      label: fitsInside(code, style, bar) ? barLabel(code, style, bar, type) : undefined,
    };
  }
  if (analysis.lesson.kind !== 'missed-work') {
    return { kind: 'span', ...eventSpanOf(script, MEASURED_LANES.gpu, scale, type) };
  }
  const outside = { left: stampX, right: xAt(times.wall, scale), y };
  if (fitsInside(words.bars.outside, STYLE.label, outside)) {
    return { kind: 'missed', label: barLabel(words.bars.outside, STYLE.label, outside, type) };
  }
  const pointer = type.set(`${words.bars.outside} →`, STYLE.label, {
    left: ORIGIN + 8,
    right: stampX - 16,
    y,
    align: 'end',
  });
  return { kind: 'missed', label: { ...pointer, inside: false } };
}

export function eventsScene(script: Script, scale: number, listing: Listing, type: Typesetter): EventsScene {
  const { times, words, figures } = script;
  const line = (name: string) => listing.lines.find((it) => it.name === name)?.code;
  const flags = {
    start: flag('start', -1, line('recordStart'), type),
    end: flag('end', 1, line('recordEnd'), type),
  };
  const stampX = xAt(times.event, scale);

  const bracket = { left: ORIGIN + 44, right: stampX - 44, y: FLAG_Y };
  const inside = fitsInside(figures.event, STYLE.figure, bracket);
  const reading = type.set(
    figures.event,
    STYLE.figure,
    inside
      ? { ...bracket, align: 'middle' }
      : { left: stampX + flags.end.width + 18, right: RIGHT, y: FLAG_Y },
  );

  /** A CPU bar too short for its label goes without: the lit line of code names it. */
  const cpuLabel = (text: string, fromMs: number, toMs: number) => {
    const bar = { left: xAt(fromMs, scale), right: xAt(toMs, scale), y: middleOf(MEASURED_LANES.cpu) };
    const isLong = bar.right - bar.left > 460;
    return isLong || fitsInside(text, STYLE.label, bar) ? barLabel(text, STYLE.label, bar, type) : undefined;
  };

  return {
    flags,
    reading: { ...reading, inside },
    queued:
      script.analysis.lesson.kind === 'asynchronous' && stampX - ORIGIN > 600
        ? type.set(words.bars.queued, STYLE.tick, {
            left: ORIGIN + 40,
            right: stampX - 18,
            y: FLAG_Y,
            align: 'end',
          })
        : undefined,
    busy: cpuLabel(words.bars.busy, 0, times.submit),
    waiting: cpuLabel(words.bars.waiting, times.submit, times.wall),
    gpu: gpuOf(script, scale, type),
  };
}
