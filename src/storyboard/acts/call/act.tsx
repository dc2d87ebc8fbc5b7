// The act "call" opens the explainer and the profile film. It plays what the CPU and the GPU do during one call.
import type { LayoutKit } from '../../../parts/layout-kit';
import type { ProfileStory } from '../../../story/profile';
import { pickPaceTexts } from '../../../story/profile-wording';
import { formatVerdictTexts } from '../../../words/placeholders';
import { type Act, defineAct, type Handover, type ViewProps } from '../../act';
import { CallView, layOutCallScene } from '../../scenes/call';
import { layOutStagedCall } from './layout';
import { StagedCallView } from './view';

/** In the profile film, the lanes fill the picture, and the captions tell what sets the call's pace. */
function layOutProfileCall(profile: ProfileStory, kit: LayoutKit, previous: Handover) {
  const say = kit.sayWith(profile.figures);
  const captions = {
    tone: 'info',
    title: say((texts) => texts.profile.call[profile.isTrace ? 'traceTitle' : 'title']),
    ...formatVerdictTexts(say, (texts) => pickPaceTexts(profile, texts)),
  } as const;
  return { ...layOutCallScene(profile.played, captions, kit, previous), seconds: 7 };
}

type EitherViewProps = ViewProps<typeof layOutProfileCall | typeof layOutStagedCall>;

export const call = defineAct({
  needs: 'a measurement or a trace',
  select: ({ film, run, profile }) => (film === 'profile' ? profile : run),
  layOut: (story, kit, previous): Act<EitherViewProps['scene'], keyof EitherViewProps['cues']> =>
    'played' in story ? layOutProfileCall(story, kit, previous) : layOutStagedCall(story, kit, previous),
  View: ({ scene, cues }) =>
    'stage' in scene ? <StagedCallView scene={scene} cues={cues} /> : <CallView scene={scene} cues={cues} />,
});
