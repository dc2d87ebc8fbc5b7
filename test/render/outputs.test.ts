import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { publish, warnOfStaleCompanions, withDraftFolder } from '../../src/render/outputs';
import { savedProps } from '../../src/render/saved-props';
import { DEFAULT_PROPS, fixture } from '../support/cases';
import { contentsOf, put, temporaryFolders } from '../support/folders';

const newFolder = temporaryFolders();

function publishIn(folder: string, text: string, meanwhile = () => {}) {
  const video = join(folder, 'v.mp4');
  return withDraftFolder(video, (draft) => {
    writeFileSync(draft, text);
    meanwhile();
    return publish(
      draft,
      { '.srt': text, '.cover.png': text, '.post.txt': text, '.props.json': text },
      video,
    );
  });
}

test(
  "the video and its four companions replace the earlier ones, past a dead process's lock",
  { tags: 'slow' },
  async () => {
    const folder = newFolder();
    await publishIn(folder, 'old');
    mkdirSync(join(folder, '.v.mp4.lock'));
    await publishIn(folder, 'new');
    const names = ['v.mp4', 'v.srt', 'v.cover.png', 'v.post.txt', 'v.props.json'];
    expect(contentsOf(folder)).toEqual(Object.fromEntries(names.map((name) => [name, 'new'])));
  },
);

test('when the last file cannot be replaced, the first are put back', async () => {
  const folder = newFolder();
  put(folder, 'v.mp4', 'old');
  const block = () => mkdirSync(join(folder, 'v.props.json'));
  await expect(publishIn(folder, 'new', block)).rejects.toThrow(/Cannot write .*v\.props\.json/);
  expect(contentsOf(folder)).toEqual({ 'v.mp4': 'old', 'v.props.json': '/' });
});

test('saved props read back the same', () => {
  const props = { ...DEFAULT_PROPS, timings: fixture('tiny'), words: { en: { topic: 'a\nb' } } };
  expect(JSON.parse(savedProps(props))).toEqual(props);
});

test('a GIF that takes over the companions of an MP4 says so', () => {
  const said = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => said.mockRestore());
  const folder = newFolder();
  utimesSync(put(folder, 'v.mp4', 'old'), 1, 1);
  const [gif] = ['v.gif', 'v.srt'].map((name) => put(folder, name, 'new'));
  warnOfStaleCompanions(gif, { ifWrittenSince: Date.now() + 5000 });
  warnOfStaleCompanions(gif);
  expect(said.mock.calls).toEqual([[expect.stringMatching(/the new v\.gif: v\.mp4\.$/)]]);
});
