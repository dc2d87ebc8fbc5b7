// The cover of the profile film, and the topic that it shares with the post.
import type { MainFact } from '../../analysis/main-fact';
import { hasNoFault, isHealthy } from '../../analysis/outlook';
import type { CoverContent } from '../../parts/cover';
import type { LayoutKit } from '../../parts/layout-kit';
import { createTimeReader, type Reading } from '../../parts/readings';
import type { LineStory } from '../../story/line';
import type { ProfileStory } from '../../story/profile';
import type { SharesStory } from '../../story/shares';
import type { Words } from '../../words';
import { formatWholePercent } from '../../words/figures';
import type { TextFormatter } from '../../words/placeholders';
import type { Illustration } from '../scenes/illustration';
import { drawSlowRuns } from '../scenes/slow-runs';

export function pickProfileTopic(profile: ProfileStory, words: Words): string {
  const { topics } = words.profile;
  if (profile.isTrace) return topics.trace;
  return hasNoFault(profile.diagnosis) ? topics.plain : topics.slow;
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
  const whole = readTime(profile.callNoun === 'step' ? labels.wholeStep : labels.wholeCall, totalMs, 'cpu');
  const gpu = readTime(labels.gpuWorks, busyMs, 'gpu');
  switch (fact) {
    case 'work': {
      const partLabel = shares.say((it) => it.profile.work[shares.key].part);
      return [gpu, readTime(partLabel, busyMs * shares.share, 'queue')];
    }
    case 'sync':
      return [whole, readTime(labels.cpuWaits, hiddenSync?.waitMs, 'timer')];
    default:
      return [whole, gpu];
  }
}

/** The cover of a healthy call says that it is, since its costliest layer in large type would read as a fault. */
function buildHealthyCover({ diagnosis: { healthyAt = 0 } }: ProfileStory, say: TextFormatter) {
  const read = (key: 'limit' | 'reached', amount: number, color: Reading['color']): Reading => ({
    name: say((it) => it.profile.covers.healthy[key]),
    amount,
    color,
    shown: formatWholePercent(amount),
  });
  return {
    tone: 'right',
    lead: say((it) => it.profile.covers.healthy.lead),
    punch: say((it) => it.profile.covers.healthy.punch),
    readings: [read('limit', 1, 'faint'), read('reached', healthyAt, 'event')],
    picture: undefined,
  } satisfies Partial<CoverContent>;
}

/** These lines have a fact of their own to tell, such as a loop's count. */
const LINE_COVERS: Partial<Record<LineStory['key'], keyof Words['profile']['covers']>> = {
  rounds: 'rounds',
  waitingRounds: 'rounds',
  hiddenLoop: 'hiddenLoop',
  cpuTensors: 'cpuTensors',
  cpuUploads: 'cpuTensors',
  products: 'products',
};

/** Where the user's line is the news, this returns the parts of the cover that show it. */
export function buildLineCover(
  { diagnosis: { mainFact } }: ProfileStory,
  line: LineStory,
  listing: Illustration | undefined,
): Partial<CoverContent> | undefined {
  if (mainFact === 'slow-tail') return undefined;
  const picture = listing?.coverMarks;
  const key = LINE_COVERS[line.key] ?? (mainFact === 'line' ? 'line' : undefined);
  if (!key) return ['launches', 'loader'].includes(mainFact) ? { picture } : undefined;
  return {
    picture,
    lead: line.say((it) => it.profile.covers[key].lead),
    punch: line.say((it) => it.profile.covers[key].punch),
  };
}

/** The cover states the diagnosis's main fact over an illustration, or else over two bars. */
export function buildProfileCover(
  profile: ProfileStory,
  shares: SharesStory,
  kit: LayoutKit,
  illustration?: Illustration,
  showsLayers = false,
): CoverContent {
  const { mainFact: fact, line } = profile.diagnosis;
  const isFaultless = hasNoFault(profile.diagnosis);
  const sayAboutFact =
    fact === 'work'
      ? shares.say
      : kit.sayWith({ ...profile.figures, share: formatWholePercent(line?.share ?? 0) });
  // Above a picture of the layers, {top} and {share} must be those of the costliest layer.
  const say = showsLayers && illustration ? illustration.say : sayAboutFact;
  const readings = chooseBars(fact, profile, shares, kit.words);
  return {
    tone: isFaultless ? 'info' : 'caution',
    topic: say((it) => pickProfileTopic(profile, it)),
    shortTopic: say((it) => (isFaultless ? it.profile.operators.title : it.profile.topics.short)),
    lead: say((it) => pickCoverTexts(fact, shares, it).lead),
    punch: say((it) => pickCoverTexts(fact, shares, it).punch),
    readings,
    picture:
      fact === 'slow-tail' ? drawSlowRuns(profile, kit.layout.cover.bars, kit) : illustration?.coverMarks,
    ...(isFaultless && isHealthy(profile.diagnosis) && buildHealthyCover(profile, shares.say)),
  };
}
