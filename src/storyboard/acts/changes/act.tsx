// The act "changes": a checklist of the differences that the two measurements of a pair show.
import { Checklist, layOutChecklist } from '../../../parts/checklist';
import type { LayoutKit } from '../../../parts/layout-kit';
import { listDifferenceClaims } from '../../../story/differences';
import { NEEDS_PAIR, type PairStory } from '../../../story/pair';
import { isClearChange } from '../../../story/pair-wording';
import { defineAct, OPENING_CUES, type ViewProps } from '../../act';

/** The cards come in one after another during `cards`, and their evidence follows during `verdict`. */
const CUES = { ...OPENING_CUES, cards: [0.17, 0.92], verdict: [0.5, 1.25] } as const;

function layOutChangesAct(pair: PairStory, kit: LayoutKit) {
  const titleKey = isClearChange(pair.wording) ? 'title' : 'neutralTitle';
  const title = pair.say((texts) => texts.comparison.changes[titleKey]);
  const claims = listDifferenceClaims(pair, kit.words);
  const captions = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return { name: 'What changed', seconds: 6, cues: CUES, captions, scene: layOutChecklist(claims, kit) };
}

function ChangesView({ scene: cards, cues }: ViewProps<typeof layOutChangesAct>) {
  return <Checklist cards={cards} shown={cues.cards} evidenceShown={cues.verdict} />;
}

export const changes = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut: layOutChangesAct,
  View: ChangesView,
});
