import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { storyboardOf } from '../../src/films/storyboard';
import { keepEdited } from '../../src/render/edited';
import { savedProps } from '../../src/render/saved-props';
import { History } from '../../src/system/history';
import { fixture } from '../measurement/documents';
import { Folder } from '../probe/harness';

function companionsOf(name: string) {
  const props = { timings: fixture(`calls/${name}`), locale: 'en' as const };
  const { post, subtitles } = storyboardOf(props);
  return { '.srt': subtitles, '.cover.png': '', '.post.txt': post, '.props.json': savedProps(props) };
}

const [LAST_WEEK, THIS_WEEK] = [companionsOf('linear'), companionsOf('tiny')];

/** What is in the history after `fresh` has twice been about to replace last week's files, with these edits. */
function kept(edits: object, fresh = THIS_WEEK, folder = new Folder()) {
  const said = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => said.mockRestore());
  for (const [ending, text] of Object.entries({ ...LAST_WEEK, ...edits })) folder.write(`v${ending}`, text);
  const history = join(folder.path, 'history');
  for (const video of ['v.mp4', 'v.gif']) keepEdited(join(folder.path, video), fresh, new History(history));
  return (existsSync(history) ? readdirSync(history) : []).map((it) => folder.text(`history/${it}`)).sort();
}

test('the same render again keeps nothing', () => {
  expect(kept({}, LAST_WEEK)).toEqual([]);
});

test('of files that nobody edited, only the props file is kept, which holds the measurement', () => {
  expect(kept({})).toEqual([LAST_WEEK['.props.json']]);
});

test.each(['.post.txt', '.srt', '.props.json'])('an edited %s is kept, also by the same render', (ending) => {
  const edited = `${LAST_WEEK[ending]}\nMy own words`;
  expect(kept({ [ending]: edited }, LAST_WEEK)).toEqual([edited]);
  expect(kept({ [ending]: edited })).toContain(edited);
});

test('a copy that cannot be kept stops the render', () => {
  const folder = new Folder();
  folder.write('history', 'a file in the way');
  expect(() => kept({}, THIS_WEEK, folder)).toThrow(
    /v\.props\.json stays, since no copy of it could be kept/,
  );
});
