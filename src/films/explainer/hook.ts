import type { Tone } from '../../parts/captions';
import type { Hook } from '../../parts/cover';
import { type Reading, timeReader } from '../../parts/readings';
import type { Words } from '../../words';
import type { RunSubject } from '../subjects/run';

/** The cover: the main fact, over the two times that show it. */
export function hookOf({ story, facts, say, show }: RunSubject, { readings: names }: Words): Hook {
  const reading = timeReader(show);
  const timer = reading(names.timerNoSync, facts.submit, 'cpu');
  const events = reading(facts.eventIsWork ? names.actualTime : names.startToEnd, facts.event, 'gpu');
  const whole = reading(names.wholeCall, facts.whole, 'gpu');
  const gpu = reading(names.gpuWorks, facts.busy, 'gpu');
  const waiting = reading(names.cpuWaits, facts.wait, 'timer');

  const hooks: Record<typeof story.cover, [Tone, Reading, Reading]> = {
    timerLies: ['wrong', timer, events],
    timerAgrees: ['caution', timer, events],
    timerDiffers: ['caution', timer, events],
    gpuIdle: ['caution', { ...whole, color: 'cpu' }, gpu],
    // Removing a cheap sync gains little, and a long bar for its wait would suggest otherwise.
    hiddenSync:
      story.call === 'cheapSync' ? ['caution', { ...whole, color: 'cpu' }, gpu] : ['caution', waiting, whole],
    blockingCopy: ['caution', waiting, whole],
    missedWork: ['wrong', { ...events, color: 'timer' }, whole],
    noGpuWork: ['wrong', { ...timer, name: names.cpuWorks }, gpu],
    tooShort:
      facts.busy === undefined ? ['caution', timer, events] : ['caution', { ...events, color: 'timer' }, gpu],
    slowTail: ['caution', { ...whole, name: names.median }, reading(names.mean, facts.mean, 'timer')],
    inconsistent: [
      'caution',
      facts.submit > facts.event ? timer : events,
      reading(names.timerSynced, facts.wall, 'timer'),
    ],
  };
  const [tone, ...readings] = hooks[story.cover];
  return {
    tone,
    topic: say((it) => it.topic),
    lead: say((it) => it.cover[story.cover].lead),
    punch: say((it) => it.cover[story.cover].punch),
    readings,
  };
}
