import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND } from '../support/command';
import { put, temporaryFolders } from '../support/folders';
import { node } from './support';

const newFolder = temporaryFolders();

test('a second render keeps the painted pictures alone, and saved props make a video without a long post', async () => {
  const cwd = newFolder();
  const render = (props: string) =>
    node([COMMAND, 'render', '--props', props, '--cards', '--output', 'v.mp4'], { cwd });
  put(cwd, 'short.json', JSON.stringify({ acts: [{ title: 'Short', seconds: 1 }] }));
  expect(await render('short.json')).toMatchObject({ status: 0 });

  const edited = ['v.1.png', 'v.cover.png'];
  for (const name of edited) appendFileSync(join(cwd, name), 'painted');
  const expected = [...edited, 'v.props.json'].map((name) => readFileSync(join(cwd, name), 'latin1'));
  const saved = JSON.parse(readFileSync(join(cwd, 'v.props.json'), 'utf8'));
  const card = { text: 'word '.repeat(120), post: true, seconds: 1 };
  put(cwd, 'long.json', JSON.stringify({ ...saved, acts: [card, card] }));
  expect(await render('long.json')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/No post is written\. .*caption takes 1024/),
  });

  const history = join(cwd, 'out/history');
  const kept = readdirSync(history).map((name) => readFileSync(join(history, name), 'latin1'));
  expect(kept.sort()).toEqual(expected.sort());
  expect(existsSync(join(cwd, 'v.post.txt'))).toBe(false);
});
