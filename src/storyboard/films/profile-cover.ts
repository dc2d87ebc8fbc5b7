// The cover of the profile film, and the topic that it shares with the post.
import type { MainFact } from '../../analysis/main-fact';
import type { CoverContent } from '../../parts/cover';
import type { LayoutKit } from '../../parts/layout-kit';
import { createTimeReader, type Reading } from '../../parts/readings';
import type { ProfileStory } from '../../story/profile';
import { buildSharesStory, type SharesStory } from '../../story/shares';
import type { Words } from '../../words';
import { formatWholePercent } from '../../words/figures';
import type { Illustration } from '../scenes/illustration';

/** Whether the call has no clear fault, so that the film only shows where its time goes. */
function hasNoFault({ diagnosis: { mainFact, workFact } }: ProfileStory): boolean {
  return mainFact === 'work' && (workFact.kind === 'plain' || workFact.kind === 'step');
}

export function pickProfileTopic(profile: ProfileStory, words: Words): string {
  const { topics } = words.profile;
  if (profile.isTrace) return topics.trace;
  return hasNoFault(profile) ? topics.plain : topics.slow;
}

function pickCoverTexts(
  fact: MainFact,
  shares: SharesStory,
  words: Words,
): Pick<CoverContent, 'lead' | 'punch'> {
  switch (fact) {
    case 'work':
      return words.profile.work[shares.key];
    case 'idle':
      return words.cover.gpuIdle;
    case 'no-gpu-work':
      return words.cover.noGpuWork;
    case 'sync':
      return words.cover.hiddenSync;
    case 'slow-tail':
      return words.cover.slowTail;
    case 'set-up':
      return words.profile.covers.setUp;
    default:
      return words.profile.covers[fact];
  }
}

/** Returns the time of the user's costly line. A busy line's share is of the CPU's time, and any other's of the call. */
function computeLineMs({ diagnosis: { line }, breakdown: { cpu, totalMs } }: ProfileStory): number {
  const baseMs = line?.why === 'cpu' && cpu ? cpu.launchMs + cpu.waitMs + cpu.otherMs : totalMs;
  return baseMs * (line?.share ?? 0);
}

/** Chooses the cover's two bars. Most are a whole and the part of it that the main fact is about. */
function chooseBars(
  fact: MainFact,
  profile: ProfileStory,
  shares: SharesStory,
  words: Words,
): [Reading, Reading] {
  const { totalMs, busyMs, hiddenSync } = profile.breakdown;
  const labels = words.readings;
  const readTime = createTimeReader(profile.formatTime);
  const whole = readTime(labels.wholeCall, totalMs, 'cpu');
  const gpu = readTime(labels.gpuWorks, busyMs, 'gpu');
  switch (fact) {
    case 'work': {
      const partLabel = shares.say((it) => it.profile.work[shares.key].part);
      return [gpu, readTime(partLabel, busyMs * shares.share, 'queue')];
    }
    case 'line':
      return [whole, readTime(labels.oneLine, computeLineMs(profile), 'timer')];
    case 'sync':
      return [whole, readTime(labels.cpuWaits, hiddenSync?.waitMs, 'timer')];
    case 'slow-tail':
      return [{ ...whole, name: labels.median }, readTime(labels.mean, profile.slowTail?.meanMs, 'timer')];
    default:
      return [whole, gpu];
  }
}

/** The cover states the diagnosis's main fact over an illustration, or else over two bars. */
export function buildProfileCover(
  profile: ProfileStory,
  kit: LayoutKit,
  illustration?: Illustration,
  showsLayers = false,
): CoverContent {
  const { mainFact, line } = profile.diagnosis;
  // An illustration shows how long the GPU waits. The line's share above it would be a second, different figure.
  const fact = mainFact === 'line' && illustration ? 'idle' : mainFact;
  const shares = buildSharesStory(profile, kit);
  const sayAboutFact =
    fact === 'work'
      ? shares.say
      : kit.sayWith({ ...profile.figures, share: formatWholePercent(line?.share ?? 0) });
  // Above a picture of the layers, {top} and {share} must be those of the costliest layer.
  const say = showsLayers && illustration ? illustration.say : sayAboutFact;
  const readings = chooseBars(fact, profile, shares, kit.words);
  return {
    tone: hasNoFault(profile) ? 'info' : 'caution',
    topic: say((it) => pickProfileTopic(profile, it)),
    shortTopic: say((it) => (hasNoFault(profile) ? it.profile.operators.title : it.profile.topics.short)),
    lead: say((it) => pickCoverTexts(fact, shares, it).lead),
    punch: say((it) => pickCoverTexts(fact, shares, it).punch),
    readings,
    picture: illustration?.coverMarks,
  };
}
