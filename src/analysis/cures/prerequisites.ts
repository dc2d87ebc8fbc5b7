// Checks what several cures need of the card and the software.
import type { CallFacts } from '../call-facts';
import { VOLTA } from '../gpu-generation';

/** This is false only where the file records an older PyTorch than the given one. */
export function hasTorchVersion({ run }: CallFacts, major: number, minor: number): boolean {
  const [ownMajor = NaN, ownMinor = NaN] = run?.software?.torch?.split('.').map(Number) ?? [];
  return !(ownMajor < major || (ownMajor === major && ownMinor < minor));
}

/** A call that returns the arrays of JAX or CuPy has no use for PyTorch's tools. */
export const isTorchCall = ({ execution }: CallFacts): boolean => execution.arrays === undefined;

/** torch.compile came with PyTorch 2.0, and needs Triton, which needs a Volta card or a later one. */
export function canCompile(facts: CallFacts): boolean {
  const { device, execution, generation = VOLTA } = facts;
  // A GTX 1660 counts as generation 6 for its lack of tensor cores, yet Triton runs on it.
  const capability = parseInt(device.capability ?? '') || generation;
  const canRunTriton = execution.hasTriton !== false && capability >= VOLTA;
  return isTorchCall(facts) && hasTorchVersion(facts, 2, 0) && canRunTriton;
}
