import { readFileSync } from 'node:fs';
import { capture, type Stage } from '../support';

const INSPECT = readFileSync('test/e2e/audit/inspect.js', 'utf8');

export interface Sight {
  frame: { width: number; height: number };
  fontsLoaded: string[];
  texts: any[];
  bars: any[];
  markers: Record<string, number>;
  medians: number[];
  logos: any[];
  marks: string[];
  dots: number;
  lit?: string;
}

/** Renders frames as a render does, and inspects the page behind each. `tamper` is script to run on it first. */
export async function look(stage: Stage, props: object, frames: number[], tamper = ''): Promise<Sight[]> {
  const earlier = await stage.session.puppeteerInstance.pages();
  const sights: Sight[] = [];

  await capture(stage, props, frames, 1, async (png) => {
    const page = (await stage.session.puppeteerInstance.pages()).find((it) => !earlier.includes(it))!;
    const run = async (expression: string) => {
      const options = { expression, awaitPromise: true, returnByValue: true };
      const { value } = await page._client().send('Runtime.evaluate', options);
      if (value.exceptionDetails) throw new Error(value.exceptionDetails.exception?.description);
      return value.result.value;
    };
    // What lies behind the text is judged from a picture without it. After the first, the render's own is one.
    let backdrop = png.toString('base64');
    if (sights.length === 0) {
      await run(
        `${tamper}; document.head.insertAdjacentHTML('beforeend', '<style id="blind">text { visibility: hidden }</style>')`,
      );
      backdrop = (await page._client().send('Page.captureScreenshot', { optimizeForSpeed: true })).value.data;
    }
    sights.push(
      await run(
        `${INSPECT}; blind.disabled = true; inspect('${backdrop}').finally(() => (blind.disabled = false))`,
      ),
    );
  });
  return sights;
}
