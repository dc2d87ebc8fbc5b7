import type { Kit } from '../../../parts/kit';
import { headlineAndDetail } from '../../../words/say';
import { defineAct, type Handover } from '../../act';
import { callActOf, CallView } from '../../scenes/call';
import type { ProfileSubject } from '../../subjects/profile';
import { paceLinesOf } from '../../subjects/profile-story';
import { type Played, playedOf, type RunSubject } from '../../subjects/run';

/** The explainer's first act: what the CPU and the GPU do during one call. */
function callAct(subject: RunSubject, kit: Kit, previous: Handover) {
  const { story, say, call } = subject;
  const isDiagram =
    story.call === 'inconsistent' || (story.call === 'asynchronous' && call.streams.length === 1);
  const captions = {
    tone: ['asynchronous', 'queue', 'copy'].includes(story.call) ? 'info' : 'caution',
    title: say((it) => it.call.title),
    ...headlineAndDetail(say, (it) => it.call[story.call]),
  } as const;
  const played: Played = isDiagram
    ? { call: 'diagram', note: kit.words.labels.diagram }
    : playedOf(subject, kit.words);
  return callActOf(played, captions, kit, previous);
}

/** The profile's first act: the same picture, with captions on what sets the call's pace. */
function paceAct(profile: ProfileSubject, kit: Kit, previous: Handover) {
  const say = kit.sayWith(profile.figures);
  const captions = {
    tone: 'info',
    title: say((it) => it.profile.call[profile.isTrace ? 'traceTitle' : 'title']),
    ...headlineAndDetail(say, (it) => paceLinesOf(profile, it)),
  } as const;
  return { ...callActOf(profile.played, captions, kit, previous), seconds: 7 };
}

export const call = defineAct({
  needs: 'a measurement or a trace',
  subject: ({ film, run, profile }) => (film === 'profile' ? profile : run),
  make: (subject, kit, previous) =>
    'played' in subject ? paceAct(subject, kit, previous) : callAct(subject, kit, previous),
  View: CallView,
});
