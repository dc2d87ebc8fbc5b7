// Renders the README's pictures into docs/.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/system/package-root';

const GALLERY = ['resnet50-b256', 'resnet50-b1', 'amp-training'];

const folder = mkdtempSync(join(tmpdir(), 'pictures-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const run = (program: string, args: string[]) =>
  execFileSync(program, args, { cwd: PACKAGE_ROOT, stdio: 'inherit' });

function render(name: string, ...flags: string[]): void {
  run(process.execPath, [
    'bin/gpu-timing-explainer.js',
    'render',
    '--cards',
    '--output',
    join(folder, name),
    ...flags,
  ]);
}

/** Needs a full ffmpeg on the PATH: Remotion's has no filter that stacks. */
function sideBySide(pictures: string[], path: string): void {
  const inputs = pictures.flatMap((name) => ['-i', join(folder, name)]);
  const row = `hstack=${pictures.length},scale=1680:-1:flags=area,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none`;
  run('ffmpeg', ['-v', 'error', ...inputs, '-filter_complex', row, '-y', path]);
}

render('default.gif');
copyFileSync(join(folder, 'default.gif'), join(PACKAGE_ROOT, 'docs/video.gif'));

for (const name of GALLERY) render(`${name}.mp4`, '--timings', `test/fixtures/calls/${name}.json`);
sideBySide(
  GALLERY.map((name) => `${name}.1.png`),
  'docs/gallery.png',
);

render('pair.mp4', '--timings', 'examples/cuda_graph.json', '--versus', 'examples/cuda_graph.versus.json');
sideBySide(['pair.cover.png', 'pair.2.png', 'pair.4.png'], 'docs/comparison.png');
