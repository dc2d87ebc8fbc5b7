import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../probe/harness';
import { COMMAND } from '../support/command';

test.each([
  ['render', []],
  ['regenerate', ['--python', 'never-started']],
])('%s refuses a post that is too long before any work', async (command, args) => {
  const folder = new Folder();
  const card = { text: 'word '.repeat(120), post: true };
  folder.write('long.json', JSON.stringify({ acts: [card, card] }));
  const ended = await folder.run(process.execPath, [COMMAND, command, '--props', 'long.json', ...args]);
  expect(ended.stderr).toMatch(/Error: .*caption takes 1024\. Cut \d+ or more from the cards/);
  expect([ended.status, readdirSync(folder.path)]).toEqual([1, ['long.json']]);
});
