// Renders the manual's pictures into docs/.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/system/package-root';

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

render('card.mp4', '--props', 'examples/card.json');
copyFileSync(join(folder, 'card.3.png'), join(PACKAGE_ROOT, 'docs/card.png'));

/** The README's command for each film, and the cards that stand beside its cover. */
const FILMS = {
  script: { flags: '--timings examples/script.json --film profile', cards: [1, 2] },
  gelu: { flags: '--timings examples/gelu.json --film profile', cards: [1, 2] },
  patches: { flags: '--timings examples/patches.json --film profile', cards: [1, 2] },
  vocabulary: { flags: '--timings examples/vocabulary.json --film profile', cards: [1, 2] },
  comparison: { flags: '--timings examples/tuned.json --versus examples/tuned.versus.json', cards: [1, 2] },
  series: {
    flags: `--series ${['by_hand', 'cudnn', 'flash', 'flash.versus'].map((it) => `examples/attention.${it}.json`).join(' ')}`,
    cards: [1, 2],
  },
};

for (const [film, { flags, cards }] of Object.entries(FILMS)) {
  render(`${film}.mp4`, ...flags.split(' '));
  sideBySide(
    ['cover', ...cards].map((it) => `${film}.${it}.png`),
    `docs/${film}.png`,
  );
}
