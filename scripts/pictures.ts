// Renders the manual's pictures into docs/.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findBrowser } from '../src/remotion-cli/browser';
import { PACKAGE_ROOT } from '../src/system/package-root';
import { startStudio } from './start-studio';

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

render('channel.mp4', '--props', 'examples/channel.json');
sideBySide(['channel.cover.png', 'channel.2.png', 'channel.4.png'], 'docs/channel.png');

/** Starts Studio in a folder of its own, as a user would, and takes a picture of its page. */
async function captureStudio(path: string): Promise<void> {
  const cwd = join(folder, 'my-project');
  mkdirSync(cwd);
  copyFileSync(join(PACKAGE_ROOT, 'examples/gelu.json'), join(cwd, 'gelu.json'));
  const props = { locale: 'en', timings: 'gelu.json', film: 'profile' };
  writeFileSync(join(cwd, 'gpu-timing-studio.json'), JSON.stringify(props));

  const browser = await chromium.launch({ executablePath: findBrowser(PACKAGE_ROOT)?.browserExecutable });
  const { studio, address } = await startStudio(cwd);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.route(
      (url) => url.hostname !== 'localhost',
      (route) => route.abort(),
    );
    await page.goto(address);
    await page.getByText('To know before posting').waitFor();
    // The preview is drawn a moment after the notices.
    await page.waitForTimeout(3000);
    await page.screenshot({ path });
  } finally {
    studio.kill();
    await browser.close();
  }
}

await captureStudio(join(PACKAGE_ROOT, 'docs/studio.png'));
