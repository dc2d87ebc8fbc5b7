import type { CoverContent } from '../../parts/cover';
import { formatWholePercent } from '../../words/figures';
import type { LayoutKit } from '../../parts/layout-kit';
import { type Reading, createTimeReader } from '../../parts/readings';
import type { Words } from '../../words';
import type { Illustration } from '../scenes/illustration';
import type { ProfileStory } from '../../story/profile';
import { type ProfileCoverKey, chooseCoverKey, chooseWorkWording } from '../../story/profile-wording';
import { buildSharesStory } from '../../story/shares';

/** Whether the call has no clear fault, so that the film only shows where its time goes. */
const isPlain = (subject: ProfileStory) =>
  chooseCoverKey(subject) === 'work' && ['plain', 'step'].includes(chooseWorkWording(subject).key);

export const pickProfileTopic = (subject: ProfileStory, { profile: { topics } }: Words) =>
  subject.isTrace ? topics.trace : isPlain(subject) ? topics.plain : topics.slow;

/** The cover: the main fact over its lesson's picture, or else over two bars, a whole and its part. */
export function buildProfileCover(
  subject: ProfileStory,
  kit: LayoutKit,
  lesson?: Illustration,
  isOfLayers = false,
): CoverContent {
  const { breakdown, diagnosis, slowTail, show } = subject;
  const { totalMs, busyMs, hiddenSync, cpu } = breakdown;
  const { readings: names } = kit.words;
  const reading = createTimeReader(show);
  const [whole, gpu] = [reading(names.wholeCall, totalMs, 'cpu'), reading(names.gpuWorks, busyMs, 'gpu')];
  const work = buildSharesStory(subject, kit);
  const { share = 0, why } = diagnosis.line ?? {};
  const hostMs = why === 'cpu' && cpu ? cpu.launchMs + cpu.waitMs + cpu.otherMs : totalMs;
  const main = chooseCoverKey(subject);
  // A lesson's picture shows how long the GPU waits. The line's share would be a second, different figure.
  const fact = main === 'line' && lesson ? 'idle' : main;
  const part = fact === 'work' ? work.say((it) => it.profile.work[work.key].part) : '';

  const hooks: Record<
    ProfileCoverKey,
    [(words: Words) => Pick<CoverContent, 'lead' | 'punch'>, Reading, Reading]
  > = {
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
  const ofFact =
    fact === 'work' ? work.say : kit.sayWith({ ...subject.figures, share: formatWholePercent(share) });
  // Over a picture of the layers, {top} and {share} must be the costliest layer's.
  const say = isOfLayers && lesson ? lesson.say : ofFact;
  return {
    tone: isPlain(subject) ? 'info' : 'caution',
    topic: say((it) => pickProfileTopic(subject, it)),
    shortTopic: say((it) => (isPlain(subject) ? it.profile.operators.title : it.profile.topics.short)),
    lead: say((it) => linesOf(it).lead),
    punch: say((it) => linesOf(it).punch),
    readings,
    picture: lesson?.coverMarks,
  };
}
