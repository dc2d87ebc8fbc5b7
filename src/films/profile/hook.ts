import type { Hook } from '../../parts/cover';
import { percentOf } from '../../words/figures';
import type { Kit } from '../../parts/kit';
import { type Reading, timeReader } from '../../parts/readings';
import type { Words } from '../../words';
import type { Lesson } from '../scenes/drawn';
import type { ProfileSubject } from '../subjects/profile';
import { type MainFact, mainFactOf, workFactOf } from '../subjects/profile-story';
import { sharesOf } from '../subjects/shares';

/** Whether the call has no clear fault, so that the film only shows where its time goes. */
const isPlain = (subject: ProfileSubject) =>
  mainFactOf(subject) === 'work' && ['plain', 'step'].includes(workFactOf(subject).key);

export const topicOf = (subject: ProfileSubject, { profile: { topics } }: Words) =>
  subject.isTrace ? topics.trace : isPlain(subject) ? topics.plain : topics.slow;

/** The cover: the main fact over its lesson's picture, or else over two bars, a whole and its part. */
export function hookOf(subject: ProfileSubject, kit: Kit, lesson?: Lesson, isOfLayers = false): Hook {
  const { breakdown, diagnosis, slowTail, show } = subject;
  const { totalMs, busyMs, hiddenSync, cpu } = breakdown;
  const { readings: names } = kit.words;
  const reading = timeReader(show);
  const [whole, gpu] = [reading(names.wholeCall, totalMs, 'cpu'), reading(names.gpuWorks, busyMs, 'gpu')];
  const work = sharesOf(subject, kit);
  const { share = 0, why } = diagnosis.line ?? {};
  const hostMs = why === 'cpu' && cpu ? cpu.launchMs + cpu.waitMs + cpu.otherMs : totalMs;
  const main = mainFactOf(subject);
  // A lesson's picture shows how long the GPU waits. The line's share would be a second, different figure.
  const fact = main === 'line' && lesson ? 'idle' : main;
  const part = fact === 'work' ? work.say((it) => it.profile.work[work.key].part) : '';

  const hooks: Record<MainFact, [(words: Words) => Pick<Hook, 'lead' | 'punch'>, Reading, Reading]> = {
    work: [(it) => it.profile.work[work.key], gpu, reading(part, busyMs * work.share, 'queue')],
    line: [(it) => it.profile.covers.line, whole, reading(names.oneLine, hostMs * share, 'timer')],
    anomaly: [(it) => it.profile.covers.anomaly, whole, gpu],
    loader: [(it) => it.profile.covers.loader, whole, gpu],
    launches: [(it) => it.profile.covers.launches, whole, gpu],
    gpu: [(it) => it.profile.covers.gpu, whole, gpu],
    setUp: [(it) => it.profile.covers.setUp, whole, gpu],
    idle: [(it) => it.cover.gpuIdle, whole, gpu],
    noGpuWork: [(it) => it.cover.noGpuWork, whole, gpu],
    sync: [(it) => it.cover.hiddenSync, whole, reading(names.cpuWaits, hiddenSync?.waitMs, 'timer')],
    slowTail: [
      (it) => it.cover.slowTail,
      { ...whole, name: names.median },
      reading(names.mean, slowTail?.meanMs, 'timer'),
    ],
  };
  const [linesOf, ...readings] = hooks[fact];
  const ofFact = fact === 'work' ? work.say : kit.sayWith({ ...subject.figures, share: percentOf(share) });
  // Over a picture of the layers, {top} and {share} must be the costliest layer's.
  const say = isOfLayers && lesson ? lesson.say : ofFact;
  return {
    tone: isPlain(subject) ? 'info' : 'caution',
    topic: say((it) => topicOf(subject, it)),
    shortTopic: say((it) => (isPlain(subject) ? it.profile.operators.title : it.profile.topics.short)),
    lead: say((it) => linesOf(it).lead),
    punch: say((it) => linesOf(it).punch),
    readings,
    picture: lesson?.cover,
  };
}
