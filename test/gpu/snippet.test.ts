import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder, succeeded } from '../probe/harness';
import { boardOf } from '../storyboard/board';

const SET_UP = `
import time, torch
layer = torch.nn.Linear(8192, 8192).cuda().eval()
x = torch.rand(4096, 8192).cuda()
s = torch.cuda.Stream()

def aside(x):
    with torch.cuda.stream(s):
        return layer(x)
`;

/** What the snippet should find, by a timer around many calls. */
const TRUTH = `
torch.cuda.synchronize()
began = time.perf_counter()
with torch.no_grad():
    for _ in range(20):
        model(x)
torch.cuda.synchronize()
print((time.perf_counter() - began) * 1000 / 20)
`;

async function shareOfTruth(recording: string, model: string) {
  const snippet = /```python\n([^]*?)```/.exec(boardOf(recording).post)![1];
  const folder = new Folder();
  const script = folder.write('post.py', [SET_UP, `model = ${model}`, snippet, TRUTH].join('\n'));
  const [read, truth] = (await succeeded(folder.python(script))).stdout.match(/\d+\.\d+/g)!.map(Number);
  console.log(`The snippet for ${recording} read ${read} ms of ${truth} on ${model}.`);
  return read / truth;
}

test("the post's snippet times a plain call", async () => {
  expect(await shareOfTruth('a plain call', 'layer')).toBeCloseTo(1, 1);
});

test("the post's snippet for a side stream times the work that the plain one misses", async () => {
  expect(await shareOfTruth('a side stream', 'aside')).toBeCloseTo(1, 1);
  expect(await shareOfTruth('a plain call', 'aside')).toBeLessThan(0.1);
});

const JAX_SET_UP = `
import time, jax, torch
x = jax.numpy.ones((8192, 8192))
model = jax.jit(lambda x: x @ x @ x @ x @ x)
`;

test.each(['model(x)', 'out = model(x)'])("the post's snippet for JAX waits for %s", async (code) => {
  const timings = JSON.parse(readFileSync('test/fixtures/models/jax_matmul.json', 'utf8'));
  const snippet = /```python\n([^]*?)```/.exec(boardOf('linear', { timings, code }).post)![1];
  const truth = TRUTH.replace('model(x)', 'model(x).block_until_ready()');
  const folder = new Folder({ XLA_PYTHON_CLIENT_PREALLOCATE: 'false' });
  const script = folder.write('post.py', [JAX_SET_UP, snippet, truth].join('\n'));
  const [read, whole] = (await succeeded(folder.python(script))).stdout.match(/\d+\.\d+/g)!.map(Number);
  // A snippet that does not wait reads a hundredth of the time.
  expect(read / whole).toBeCloseTo(1, 0);
});
