import type { Analysis } from '../analysis/run-analysis';
import { findSharedWork } from '../analysis/mechanisms';
import type { Ranking } from '../analysis/series';
import type { NotedReading } from '../parts/bar-rows';
import { type Captions, type Tone, TONE_COLOR } from '../parts/captions';
import { SEPARATOR, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import { formatFilmTime, chooseSharedUnit } from '../words/figures';
import { formatVerdictTexts, fillValue } from '../words/placeholders';
import { mapBoth, buildPairStory } from './pair';
import { listDistinctNames } from './run';
import { buildSeriesCredits, type SeriesEnds, type SeriesStoryBase } from './series';
import { nameWorkCategory } from './shares';
import type { AuthorNames } from './story';

/** Several measurements, the fastest first. */
export interface RankingStory extends SeriesStoryBase {
  kind: 'ranking';
  /** `given` is a member's place in the author's list. */
  members: (NotedReading & { given: number })[];
  outcome: keyof Words['series']['ranking']['outcomes'];
  tone: Tone;
}

const PART = ', ';

/** Each run is called by what tells it from the others. What all share goes in the footer. */
function namesOf(analyses: Analysis[], { labels }: Words): { own: string[]; shared: string } {
  const runs = analyses.map(({ run }) => run);
  const called = listDistinctNames(runs);
  const parts = runs.map(({ workload: { size, items } }, at) => {
    const isToldBySize = runs.some((it, other) => called[other] === called[at] && it.workload.size !== size);
    const sized = size && isToldBySize ? [`${labels[items === size ? 'batch' : 'size']} ${size}`] : [];
    return [...(called[at] ?? '').split(PART), ...sized];
  });
  const gpus = runs.map(({ device }) => shortenGpuName(device.name));
  const shared = parts[0]?.filter((part) => parts.every((it) => it.includes(part))) ?? [];
  const areAlike = parts.every((it) => it.length === shared.length);
  const own = parts.map((it, at) => {
    const name = it.filter((part) => !shared.includes(part)).join(PART) || it.join(PART);
    return new Set(gpus).size === 1 ? name : areAlike ? (gpus[at] ?? '') : `${gpus[at]}${SEPARATOR}${name}`;
  });
  const numbered = own.map((name, at) => {
    if (own.indexOf(name) === own.lastIndexOf(name)) return name;
    const number = fillValue(
      labels.measurement,
      String(own.slice(0, at + 1).filter((it) => it === name).length),
    );
    return areAlike && new Set(gpus).size === 1 ? number : `${name}${PART}${number}`;
  });
  return { own: numbered, shared: shared.join(PART) };
}

export function buildRankingStory(
  ranking: Ranking,
  given: Analysis[],
  names: AuthorNames,
  kit: LayoutKit,
): RankingStory {
  const { words } = kit;
  const { own, shared } = namesOf(given, words);
  const [leader, ...rest] = ranking.members as [Ranking['members'][0], ...Ranking['members']];
  const last = rest.at(-1) ?? leader;
  const nameOf = ({ analysis }: typeof leader) => own[given.indexOf(analysis)] ?? '';
  const unit = chooseSharedUnit(leader.ms, last.ms);
  const show = (ms: number) => formatFilmTime(ms, unit, words);

  // Each member is compared with the leader by the rules of the comparison film.
  const pairOf = ({ analysis, comparison }: typeof leader) =>
    buildPairStory([analysis, leader.analysis], comparison, names, kit);
  const [pairs, ends] = [rest.map(pairOf), pairOf(last)];
  const { leaders, outcome, isInDoubt } = ranking;
  const tone =
    outcome === 'unlike' || isInDoubt ? 'caution' : leaders === ranking.members.length ? 'info' : 'right';

  const members = ranking.members.map((member, place) => {
    const pair = pairs[place - 1];
    const note = member.isLevel ? 'level' : member.isComparable ? 'behind' : undefined;
    return {
      name: nameOf(member),
      shown: show(member.ms),
      amount: member.ms,
      color: place < leaders ? TONE_COLOR[tone] : ('faint' as const),
      note: note && pair?.say((it) => it.series.ranking[note]),
      given: given.indexOf(member.analysis),
    };
  });

  const work = findSharedWork(given);
  const workload =
    names.workload ||
    shared ||
    (work ? nameWorkCategory(work, words).replace(/./, (it) => it.toUpperCase()) : '');
  const list = new Intl.ListFormat(words.notation.tag);
  const say = kit.sayWith({
    ...ends.figures,
    workload: workload || list.format(own),
    count: words.counts.variants(ends.sides[0].count(members.length), members.length),
    best: list.format(members.slice(0, leaders).map((it) => it.name)),
    worst: nameOf(last),
  });
  const { outcome: ofEnds, reason } = ends.wording;
  const captions: Captions = {
    tone: ends.wording.tone,
    title: say((it) => it.series.ranking.endsTitle),
    ...formatVerdictTexts(say, (it) =>
      ofEnds === 'unlike' ? it.series.ranking.unlikeEnds : it.comparison.outcomes[ofEnds],
    ),
    // The reason "work" is left out: its GPU times would give a second ratio beside that of the calls.
    ...(reason && reason !== 'work' && { detail: say((it) => it.comparison.reasons[reason].detail) }),
  };
  const sides: SeriesEnds['sides'] = mapBoth(ends.sides, (side, at) => ({
    ...side,
    heading: [nameOf(at === 0 ? last : leader)],
  }));
  return {
    kind: 'ranking',
    members,
    outcome,
    tone,
    say,
    ends: { sides, captions },
    reason,
    credits: buildSeriesCredits(pairs, given, workload),
    analyses: ranking.members.map((member) => [nameOf(member), member.analysis]),
  };
}
