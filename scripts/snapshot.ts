// Writes all that the product says and draws of each recording into a folder, so that `diff -r` of two such
// folders shows what a change of the code has changed. Usage: npm run snapshot -- FOLDER
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { ExpectedError } from '../src/common/errors';
import { Frame } from '../src/frame/frame';
import { inlineFiles } from '../src/props/inline-files';
import { parseProps } from '../src/props/parse-props';
import { computePose, listStillRanges } from '../src/storyboard/schedule';
import { buildStoryboard } from '../src/storyboard/storyboard';
import { decodeDocument, readRecordings } from '../src/recording/read';
import { formatPage } from '../src/report/html/page';
import { formatJson } from '../src/report/json';
import { buildReport } from '../src/report/report';
import { formatReport } from '../src/report/terminal';

const [folder = 'out/snapshot'] = process.argv.slice(2);
const DEFAULTS = { channel: '@channel', code: 'model(x)', slowdown: 1, holdSeconds: 0, silentAudio: false };
/** Every motion lasts at least this many stills, so a snapshot of each such still sees them all. */
const STILLS_APART = 4;

const NO_RECORDING = /(props|words|report|interface|flags|card|channel|studio|blue|duplicate-key)\.json$/;
const FILES = ['test/fixtures', 'examples', 'public']
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) => `${root}/${file}`),
  )
  .filter((file) => /\.json(\.gz)?$/.test(file) && !NO_RECORDING.test(file))
  .sort();

const hash = (text: string) => createHash('sha1').update(text).digest('hex').slice(0, 8);
const open = (name: string) => Promise.resolve({ bytes: readFileSync(name), name });

async function describeReport(files: string[]): Promise<string> {
  const inputs = [];
  for (const file of files)
    inputs.push({ file, recordings: readRecordings(await decodeDocument(readFileSync(file), file), file) });
  const results = buildReport(inputs);
  return [formatReport(results, 120), formatJson(results), `page ${hash(formatPage(results))}`].join('\n');
}

async function describeFilm(given: object): Promise<string> {
  const { props, names } = await inlineFiles(parseProps({ ...DEFAULTS, timings: {}, ...given }), open);
  const board = buildStoryboard(props, names);
  const drawFrame = (frame: number) =>
    renderToStaticMarkup(
      createElement(Frame, { board, pose: computePose(board.schedule, frame), pictures: {} }),
    );
  const moving = listStillRanges(board.schedule).filter((_, place) => place % STILLS_APART === 0);
  const frames = [...moving.map(({ from }) => from), ...board.schedule.acts.map(({ rest }) => rest)];
  const hashes = frames.map((frame) => `${frame}:${hash(drawFrame(frame))}`);
  return [board.subtitles, board.post, ...board.notices, hashes.join(' ')].join('\n');
}

async function save(name: string, files: string[], films: object[]): Promise<void> {
  const refusal = (error: unknown) => {
    if (error instanceof ExpectedError) return error.message;
    throw error;
  };
  const parts = [await describeReport(files).catch(refusal)];
  for (const film of films) parts.push(await describeFilm(film).catch(refusal));
  writeFileSync(join(folder, `${name.replaceAll('/', '_')}.txt`), parts.join('\n\n'));
}

mkdirSync(folder, { recursive: true });
for (const [place, timings] of FILES.entries()) {
  // The languages and the shapes take turns, which covers them all in a third of the time.
  const look = {
    locale: ['ru', 'en'][place % 2],
    shape: ['square', 'square', 'vertical', 'wide', 'square'][place % 5],
  };
  const films = [{ film: 'explainer' }, { film: 'profile' }, { acts: ['operators', 'layers', 'limit'] }];
  await save(
    timings,
    [timings],
    films.map((film) => ({ ...look, timings, ...film })),
  );
  const versus = timings.replace('.json', '.versus.json');
  if (FILES.includes(versus))
    await save(`${timings}.pair`, [timings, versus], [{ ...look, timings, versus }]);
}
for (const start of ['examples/attention.', 'test/fixtures/sweep/', 'test/fixtures/recorded/sweep.']) {
  const series = FILES.filter((file) => file.startsWith(start) && !file.includes('versus'));
  await save(start, series, [
    { locale: 'ru', series },
    { locale: 'en', series },
  ]);
}
