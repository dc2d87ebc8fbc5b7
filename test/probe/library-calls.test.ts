import { expect, test } from 'vitest';
import { measured, noPython, withTorch, workloadSource } from './stand-ins';

/** Libraries of the same names as the real ones, with only the functions that the probe watches. */
const LIBRARIES = {
  'transformers/generation/utils.py': `
from types import SimpleNamespace as Fields
class Model:
    _can_compile_fullgraph, config = True, Fields(_attn_implementation="sdpa")
    def modules(self): return [self]
    def parameters(self): return [Fields(device="cuda")]
    def forward(self, labels=None, logits_to_keep=0): pass
    def generate(self, num_beams=1, **kwargs):
        if num_beams == 1: self._sample(Fields(use_cache=True, cache_implementation=None, disable_compile=False))
    def _sample(self, generation_config): pass`,
  'loaders.py': `
__name__ = "torch.utils.data.dataloader"
class _MultiProcessingDataLoaderIter:
    def __init__(self): pass`,
};
const SET_UP = 'import loaders\nfrom transformers.generation.utils import Fields, Model\nmodel = Model()';

test.skipIf(noPython).each([
  ['model.generate(); model.forward(); loaders._MultiProcessingDataLoaderIter()', [true, true, true]],
  ['model.generate(num_beams=4); model.forward(logits_to_keep=1)', [false, undefined, false]],
  ['model.hf_quantizer = 1; model.generate(); model.forward(labels=1)', [false, undefined, false]],
  ['model._hf_hook = Fields(offload=True); model.generate()', [false, undefined, false]],
])('%s is recorded with the facts that its cures need', async (body, facts) => {
  const folder = withTorch();
  for (const [name, source] of Object.entries(LIBRARIES)) folder.write(name, source);
  const { execution } = (await measured(folder, workloadSource(`${body}\ngpu.launch(1)`, SET_UP))).run;
  expect([execution!.staticCacheCompiles, execution!.takesLogitsToKeep, execution!.startsWorkers]).toEqual(
    facts,
  );
});
