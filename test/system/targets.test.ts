import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatPage } from '../../src/report/html/page';
import { FILE_KINDS, type FileKind } from '../../src/system/file-kinds';
import { checkTargets } from '../../src/system/targets';
import { fixture, fixturePath, summaryEntry } from '../recording/documents';
import { reportOf } from '../report/results';
import { put, temporaryFolders } from '../support/folders';

const newFolder = temporaryFolders();
const tiny = JSON.stringify(fixture('calls/tiny'));

const SAMPLES: Record<Exclude<FileKind, 'post'>, string | Buffer> = {
  measurement: tiny,
  trace: readFileSync(fixturePath('traces/tiny.json.gz')),
  page: formatPage(reportOf(fixture('calls/tiny'))),
  mp4: '\0\0\0 ftypisom\0',
  gif: 'GIF89a\0',
  png: Buffer.from('89504e470d0a1a0a0000', 'hex'),
  subtitles: '1\n00:00:00,000 --> 00:00:01,000\nText',
  props: readFileSync(fixturePath('released/post.props.json')),
};
const FOREIGN = {
  source: 'import torch\n',
  'own page': '<!doctype html><title>My site</title>',
  'hand-written props': '{"locale": "en", "timings": "timings.json"}',
  summary: JSON.stringify({ results: [summaryEntry()] }),
  'several measurements': `${tiny}\n${tiny}`,
};

test.each(Object.keys(SAMPLES) as FileKind[])('%s replaces its own kind and no other', async (kind) => {
  const folder = newFolder();
  for (const [name, content] of Object.entries({ ...SAMPLES, ...FOREIGN })) {
    const check = checkTargets([{ path: put(folder, name, content), kind }]);
    if (name === kind) await check;
    else
      await expect(check, name).rejects.toThrow(`${name} exists and is not ${FILE_KINDS[kind].description}`);
  }
});

test('a post replaces text, but no data or picture', async () => {
  const check = (content) => checkTargets([{ path: put(newFolder(), 'a', content), kind: 'post' }]);
  await check('Как замерить время');
  for (const content of [tiny, SAMPLES.png])
    await expect(check(content)).rejects.toThrow('is not the text of a post');
});

test('an empty file and a damaged measurement may be replaced', async () => {
  for (const content of ['', tiny.slice(0, 200)]) {
    await expect(
      checkTargets([{ path: put(newFolder(), 'a', content), kind: 'measurement' }]),
    ).resolves.toBeUndefined();
  }
});

test('an input is never replaced, by whatever name', async () => {
  const folder = newFolder();
  const [input, path] = [put(folder, 'a.json', tiny), join(folder, 'b.json')];
  linkSync(input, path);
  await expect(checkTargets([{ path, kind: 'measurement' }], [input])).rejects.toThrow(
    'is an input of this command',
  );
});

test('two outputs need two names, and the check leaves nothing', async () => {
  const folder = newFolder();
  const target = { path: join(folder, 'new/folder/timings.json'), kind: 'measurement' } as const;
  await checkTargets([target]);
  await expect(checkTargets([target, { ...target, kind: 'trace' }])).rejects.toThrow('different names');
  expect(readdirSync(folder)).toEqual([]);
});
