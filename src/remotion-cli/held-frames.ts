// Remotion takes a screenshot of every frame, although about half of our frames hold the picture before them. It has
// no setting to skip those, so this wraps a private function of its renderer. Check it after an upgrade.
import { createRequire } from 'node:module';

/** GpuTiming.tsx sets this attribute. Frames with the same pose have the same picture. */
const READ_POSE = `document.querySelector('[data-pose]')?.dataset.pose`;

interface Tab {
  evaluate: (script: string) => Promise<string | undefined>;
}

interface ScreenshotModule {
  /** With a `path`, it also writes the screenshot to that file. */
  screenshotTask: (request: { page: Tab; path?: string }) => Promise<unknown>;
}

export function reuseHeldFrames(): void {
  // Remotion evaluates the configuration with a `require` of its own, which finds the renderer that is running.
  const requireInRenderer = createRequire(require.resolve('@remotion/renderer'));
  const screenshots = requireInRenderer('./screenshot-task.js') as ScreenshotModule;
  const takeScreenshot = screenshots.screenshotTask;
  const lastInTab = new WeakMap<Tab, { pose: string; image: Buffer }>();

  screenshots.screenshotTask = async (request) => {
    const pose = await request.page.evaluate(READ_POSE);
    const last = lastInTab.get(request.page);
    if (last && last.pose === pose && !request.path) return last.image;
    const image = await takeScreenshot(request);
    // Some builds of Chromium return a frame in shared memory, which can be used only once.
    if (pose && Buffer.isBuffer(image)) lastInTab.set(request.page, { pose, image });
    return image;
  };
}
