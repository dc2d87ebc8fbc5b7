import { type Band, LEFT, RIGHT } from './layout';
import type { Script, Tone } from '../films/explainer/script';
import { STYLE } from './typography/faces';
import type { Label, Typesetter } from './typography/typesetter';

export interface CoverBar {
  clock: 'submit' | 'event' | 'wall';
  name: Label;
  time: Label;
  band: Band;
  width: number;
}

export interface CoverScene {
  tone: Tone;
  topic: Label;
  lead: Label;
  punch: Label;
  /** The reading that misleads above the one to compare it with, to one scale. */
  bars: [CoverBar, CoverBar];
}

export function coverScene(
  { words, story, times, speech, analysis, figures, eventsShowWork }: Script,
  type: Typesetter,
): CoverScene {
  const across = (y: number) => ({ left: LEFT, right: RIGHT, y });
  const names = {
    submit: words.post.naive,
    event: eventsShowWork ? words.actualTime : words.post.events,
    wall: words.post.synced,
  };
  const [upper, lower] =
    analysis.lesson.kind === 'missed-work' ? (['event', 'wall'] as const) : (['submit', 'event'] as const);
  const longest = Math.max(times[upper], times[lower]) || 1;

  function bar(clock: CoverBar['clock'], top: number): CoverBar {
    const ms = times[clock];
    const time = type.set(
      figures[clock],
      { ...STYLE.title, size: 72 },
      { ...across(top + 30), align: 'end' },
    );
    return {
      clock,
      name: type.set(
        names[clock],
        { ...STYLE.headline, size: 46 },
        { ...across(top + 38), right: RIGHT - time.width - 24 },
      ),
      time,
      band: { top: top + 80, height: 92 },
      width: ((RIGHT - LEFT) * ms) / longest,
    };
  }

  return {
    tone: speech.events.tone === 'caution' ? 'caution' : speech.naive.tone,
    topic: type.set(words.topic, { ...STYLE.headline, size: 50 }, across(92)),
    lead: type.set(story.cover.lead, { ...STYLE.title, size: 108 }, across(206)),
    punch: type.set(story.cover.punch, { ...STYLE.title, size: 190 }, across(380)),
    bars: [bar(upper, 530), bar(lower, 746)],
  };
}
