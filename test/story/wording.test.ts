// Which texts a story chooses, by their keys. The sentences themselves are in the storyboards' snapshots.
import { expect, test } from 'vitest';
import { createLayoutKit } from '../../src/parts/layout-kit';
import { parseProps } from '../../src/props/parse-props';
import { buildStory } from '../../src/story/build-story';
import { propsOf } from '../support/cases';

function buildCaseStory(name: string) {
  const props = parseProps(propsOf(name));
  return buildStory(props, {}, createLayoutKit(props));
}

test.each([
  ['a plain call', 'timerLies', 'asynchronous', 'tooLow', 'work', 'inference'],
  ['a queue', 'timerLies', 'queue', 'tooLow', 'partlyIdle', 'inference'],
  ['small launches', 'gpuIdle', 'launches', 'agrees', 'partlyIdle', 'cuda-graph'],
  ['CPU work first', 'gpuIdle', 'hostWork', 'tooLow', 'partlyIdle', 'inference'],
  ['a sync inside', 'hiddenSync', 'cheapSync', 'tooLow', 'partlyIdle', 'inference'],
  ['a side stream', 'missedWork', 'sideStream', 'tooLow', 'missedWork', 'wait-stream'],
  ['a blocking copy', 'blockingCopy', 'blockingCopy', 'agrees', 'work', 'pin-memory'],
  ['a pinned copy', 'timerLies', 'copy', 'tooLow', 'work', 'inference'],
  ['left on the CPU', 'noGpuWork', 'noGpuWork', 'noGpuWork', 'noGpuWork', 'move-to-gpu'],
  ['a short kernel', 'tooShort', 'tooShort', 'tooShort', 'gpuAlone', 'inference'],
  ['a slow tail', 'slowTail', 'asynchronous', 'tooLow', 'slowTail', 'find-stall'],
  ['a training step', 'timerLies', 'queue', 'tooLow', 'partlyIdle', 'training'],
  ['a scaled training step', 'hiddenSync', 'cheapSync', 'agrees', 'partlyIdle', 'training'],
  ['autograd on', 'timerLies', 'queue', 'tooLow', 'partlyIdle', 'eval-no-grad'],
])('the explainer of %s chooses the texts that fit it', (name, cover, call, timer, events, card) => {
  expect(buildCaseStory(name).run?.wording).toMatchObject({ cover, call, timer, events, card });
});

test.each([
  ['a CUDA graph', 'faster', 'launches', 'beyondInterval'],
  ['a slowdown', 'slower', 'launches', 'beyondInterval'],
  ['the same code', 'same', undefined, 'withinInterval'],
  ['TF32', 'faster', 'work', 'beyondInterval'],
  ['another output', 'outputDiffers', undefined, 'beyondInDoubt'],
  ['old files', 'faster', 'idle', 'beyondSpread'],
  ['two processes', 'unclear', undefined, 'recordedApart'],
  ['two GPUs, paced by the CPU', 'hostBound', undefined, 'recordedApart'],
  ['unlike work', 'unlike', undefined, 'notComparable'],
  ['a shared GPU', 'seemsFaster', undefined, 'beyondInDoubt'],
  ['contradictory clocks', 'noRatio', undefined, 'notComparable'],
])('the comparison of %s has the outcome %s', (name, outcome, reason, noise) => {
  expect(buildCaseStory(name).pair?.wording).toMatchObject({ outcome, reason, noise });
});
