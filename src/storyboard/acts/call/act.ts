// The act "call" opens the explainer and the profile film. It plays what the CPU and the GPU do during one
// call.
import type { LayoutKit } from '../../../parts/layout-kit';
import type { ProfileStory } from '../../../story/profile';
import { pickPaceTexts } from '../../../story/profile-wording';
import { buildCallPlayback, type CallPlayback, type RunStory } from '../../../story/run';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover } from '../../act';
import { CallView, layOutCallScene } from '../../scenes/call';

/** In the explainer, the captions tell how a call can return before the GPU has done its work. */
function layOutExplainerCall(story: RunStory, kit: LayoutKit, previous: Handover) {
  const { wording, say, call } = story;
  const captions = {
    tone: ['asynchronous', 'queue', 'copy'].includes(wording.call) ? 'info' : 'caution',
    title: say((texts) => texts.call.title),
    ...formatVerdictTexts(say, (texts) => texts.call[wording.call]),
  } as const;
  // The diagram of the queue stands in for the plainest kind of call, and for one whose clocks disagree.
  const showsDiagram =
    wording.call === 'inconsistent' || (wording.call === 'asynchronous' && call.streams.length === 1);
  const playback: CallPlayback = showsDiagram
    ? { call: 'diagram', note: kit.words.labels.diagram }
    : buildCallPlayback(story, kit.words);
  return layOutCallScene(playback, captions, kit, previous);
}

/** In the profile film, the captions tell what sets the call's pace. */
function layOutProfileCall(profile: ProfileStory, kit: LayoutKit, previous: Handover) {
  const say = kit.sayWith(profile.figures);
  const captions = {
    tone: 'info',
    title: say((texts) => texts.profile.call[profile.isTrace ? 'traceTitle' : 'title']),
    ...formatVerdictTexts(say, (texts) => pickPaceTexts(profile, texts)),
  } as const;
  return { ...layOutCallScene(profile.played, captions, kit, previous), seconds: 7 };
}

export const call = defineAct({
  needs: 'a measurement or a trace',
  select: ({ film, run, profile }) => (film === 'profile' ? profile : run),
  layOut: (story, kit, previous) =>
    'played' in story ? layOutProfileCall(story, kit, previous) : layOutExplainerCall(story, kit, previous),
  View: CallView,
});
