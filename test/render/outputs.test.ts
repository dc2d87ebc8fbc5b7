import { existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { type Companions, replaceOutputs, warnOfStaleCompanions } from '../../src/render/outputs';
import { withDraftFolder } from '../../src/render/draft-folder';
import { formatPropsFile } from '../../src/render/props-file';
import { History } from '../../src/system/history';
import { DEFAULT_PROPS, fixture } from '../support/cases';
import { contentsOf, put, temporaryFolders } from '../support/folders';

const newFolder = temporaryFolders();
const ENDINGS = ['.srt', '.cover.png', '.1.png', '.post.txt', '.props.json'];

beforeEach(() => {
  const said = vi.spyOn(console, 'error').mockReturnValue();
  return () => said.mockRestore();
});

/** A folder of videos and its history. Each file of a render holds the render's name and its own ending. */
function newProject() {
  const [folder, historyFolder] = [newFolder(), join(newFolder(), 'history')];
  const history = new History(historyFolder);
  function render(name: string, { ending = '.mp4', meanwhile = () => {}, changes = {} as Companions } = {}) {
    const video = join(folder, `v${ending}`);
    return withDraftFolder(video, async (draft) => {
      writeFileSync(draft, name + ending);
      meanwhile();
      const companions = Object.fromEntries(ENDINGS.map((it) => [it, name + it]));
      replaceOutputs(draft, { ...companions, ...changes }, video, history);
    });
  }
  const kept = () => (existsSync(historyFolder) ? Object.values(contentsOf(historyFolder)).sort() : []);
  return { folder, historyFolder, history, render, kept };
}

test(
  "the video and its companions replace the earlier ones, past a dead process's lock",
  { tags: 'slow' },
  async () => {
    const { folder, render } = newProject();
    await render('old');
    mkdirSync(join(folder, '.gpu-timing.lock'));
    await render('new');
    expect(contentsOf(folder)).toEqual(
      Object.fromEntries(['.mp4', ...ENDINGS].map((it) => [`v${it}`, `new${it}`])),
    );
  },
);

test('when the last file cannot be replaced, the first stay', async () => {
  const { folder, render } = newProject();
  put(folder, 'v.mp4', 'old');
  const meanwhile = () => void mkdirSync(join(folder, 'v.props.json'));
  await expect(render('new', { meanwhile })).rejects.toThrow(/Cannot write .*v\.props\.json/);
  expect(contentsOf(folder)).toEqual({ 'v.mp4': 'old', 'v.props.json': '/' });
});

test('when the last step fails, both files of a pair are put back', () => {
  const { folder, history } = newProject();
  const files = ['a.json', 'a.versus.json'].map((name) => ({
    path: join(folder, name),
    content: Buffer.from('new'),
  }));
  put(folder, 'a.json', 'old');
  const outdated = join(folder, 'a.8.json');
  // A folder appears once the copies are kept, and cannot be removed as a file.
  vi.spyOn(history, 'backUp').mockImplementation(() => void mkdirSync(outdated));
  expect(() => history.replace(files, [outdated])).toThrow(/Cannot write .*a\.8\.json/);
  expect(contentsOf(folder)).toEqual({ 'a.json': 'old', 'a.8.json': '/' });
});

test('of untouched files only the props are kept, and only when they change', async () => {
  const { render, kept } = newProject();
  await render('first');
  await render('first');
  expect(kept()).toEqual([]);
  await render('second', { ending: '.gif' });
  await render('third');
  await render('fourth', { ending: '.gif' });
  expect(kept()).toEqual(['first.props.json', 'second.props.json', 'third.props.json']);
});

test.each(['.mp4', ...ENDINGS])(
  'v%s is kept if it is edited, brought, or saved in mid-render',
  async (ending) => {
    const { folder, render, kept } = newProject();
    put(folder, `v${ending}`, 'brought');
    await render('same');
    put(folder, `v${ending}`, `SAME${ending}`);
    await render('same');
    await render('same', { meanwhile: () => void put(folder, `v${ending}`, 'in mid-render') });
    expect(kept()).toEqual([`SAME${ending}`, 'brought', 'in mid-render']);
  },
);

test('a file that is saved again while the others are being copied is kept in both versions', async () => {
  const { folder, render, kept } = newProject();
  put(folder, 'v.mp4', 'first version');
  put(folder, 'v.srt', 'subtitles');
  vi.mocked(console.error).mockImplementation((message: string) => {
    if (message.includes('v.srt')) put(folder, 'v.mp4', 'the second version');
  });
  await render('new');
  expect(kept()).toEqual(['first version', 'subtitles', 'the second version']);
});

test('a refused post takes the earlier one away, and keeps it if it was edited', async () => {
  const { folder, render, kept } = newProject();
  put(folder, 'v.post.txt', 'my words');
  await render('new', { changes: { '.post.txt': undefined } });
  expect([existsSync(join(folder, 'v.post.txt')), kept()]).toEqual([false, ['my words']]);
});

test('a copy that cannot be kept stops the render', async () => {
  const { folder, historyFolder, render } = newProject();
  writeFileSync(historyFolder, 'a file in the way');
  put(folder, 'v.cover.png', 'painted');
  await expect(render('new')).rejects.toThrow(/v\.cover\.png stays, since no copy of it could be kept/);
  expect(contentsOf(folder)).toEqual({ 'v.cover.png': 'painted' });
});

test('a page is kept only if it was edited', () => {
  const { folder, history, kept } = newProject();
  const write = (text: string) =>
    history.replace([{ path: join(folder, 'a.html'), content: Buffer.from(text), isReproducible: true }]);
  write('first');
  write('second');
  put(folder, 'a.html', 'second, with my notes');
  write('third');
  expect([contentsOf(folder), kept()]).toEqual([{ 'a.html': 'third' }, ['second, with my notes']]);
});

test('saved props read back the same', () => {
  const props = { ...DEFAULT_PROPS, timings: fixture('tiny'), words: { en: { topic: 'a\nb' } } };
  expect(JSON.parse(formatPropsFile(props))).toEqual(props);
});

test('a GIF that takes over the companions of an MP4 says so', () => {
  const folder = newFolder();
  utimesSync(put(folder, 'v.mp4', 'old'), 1, 1);
  const [gif] = ['v.gif', 'v.srt'].map((name) => put(folder, name, 'new'));
  warnOfStaleCompanions(gif);
  expect(vi.mocked(console.error).mock.calls).toEqual([[expect.stringMatching(/the new v\.gif: v\.mp4\.$/)]]);
});
