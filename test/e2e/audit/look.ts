import { readFileSync } from 'node:fs';
import { captureStills } from '../../../src/render/capture';
import type { Stage } from '../support';

const INSPECT = readFileSync('test/e2e/audit/inspect.js', 'utf8');

export interface Sight {
  png: Buffer;
  fontsLoaded: string[];
  texts: any[];
  bars: any[];
  marks: string[];
  dots: number;
  lit?: string;
}

/** Renders frames as a render does, and inspects the page behind each. `tamper` is script to run on it first. */
export async function look(stage: Stage, props: object, frames: number[], tamper = ''): Promise<Sight[]> {
  const { session, serveUrl } = stage;
  const earlier = await session.puppeteerInstance.pages();
  const sights: Sight[] = [];
  const stills = frames.map((from) => ({ from, to: from + 1 }));
  const composition = { ...stage.composition, props: { ...props } };

  await captureStills({ session, serveUrl, composition, stills, concurrency: 1 }, async (png) => {
    const page = (await session.puppeteerInstance.pages()).find((it) => !earlier.includes(it))!;
    const run = async (expression: string) => {
      const options = { expression, awaitPromise: true, returnByValue: true };
      const { value } = await page._client().send('Runtime.evaluate', options);
      if (value.exceptionDetails) throw new Error(value.exceptionDetails.exception?.description);
      return value.result.value;
    };
    const showText = (visibility: string) =>
      run(`document.querySelectorAll('text').forEach((it) => (it.style.visibility = '${visibility}'))`);
    await run(tamper);
    await showText('hidden');
    const { value } = await page._client().send('Page.captureScreenshot', { optimizeForSpeed: true });
    await showText('');
    sights.push({ png, ...(await run(`${INSPECT}; inspect('${value.data}')`)) });
  });
  return sights;
}
