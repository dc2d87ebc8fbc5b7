import type { LayoutKit } from '../../../parts/layout-kit';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover } from '../../act';
import { layOutCallScene, CallView } from '../../scenes/call';
import type { ProfileStory } from '../../../story/profile';
import { pickPaceTexts } from '../../../story/profile-wording';
import { type CallPlayback, buildCallPlayback, type RunStory } from '../../../story/run';

/** The explainer's first act: what the CPU and the GPU do during one call. */
function callAct(subject: RunStory, kit: LayoutKit, previous: Handover) {
  const { wording: story, say, call } = subject;
  const isDiagram =
    story.call === 'inconsistent' || (story.call === 'asynchronous' && call.streams.length === 1);
  const captions = {
    tone: ['asynchronous', 'queue', 'copy'].includes(story.call) ? 'info' : 'caution',
    title: say((it) => it.call.title),
    ...formatVerdictTexts(say, (it) => it.call[story.call]),
  } as const;
  const played: CallPlayback = isDiagram
    ? { call: 'diagram', note: kit.words.labels.diagram }
    : buildCallPlayback(subject, kit.words);
  return layOutCallScene(played, captions, kit, previous);
}

/** The profile's first act: the same picture, with captions on what sets the call's pace. */
function paceAct(profile: ProfileStory, kit: LayoutKit, previous: Handover) {
  const say = kit.sayWith(profile.figures);
  const captions = {
    tone: 'info',
    title: say((it) => it.profile.call[profile.isTrace ? 'traceTitle' : 'title']),
    ...formatVerdictTexts(say, (it) => pickPaceTexts(profile, it)),
  } as const;
  return { ...layOutCallScene(profile.played, captions, kit, previous), seconds: 7 };
}

export const call = defineAct({
  needs: 'a measurement or a trace',
  select: ({ film, run, profile }) => (film === 'profile' ? profile : run),
  layOut: (subject, kit, previous) =>
    'played' in subject ? paceAct(subject, kit, previous) : callAct(subject, kit, previous),
  View: CallView,
});
