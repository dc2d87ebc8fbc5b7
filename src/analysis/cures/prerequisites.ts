// What several cures need of the card and the software.
import type { Known } from '../findings/known';

/** False only where the file records an older PyTorch than this. */
export function hasTorchVersion({ run }: Known, major: number, minor: number): boolean {
  const [ownMajor = NaN, ownMinor = NaN] = run?.software?.torch?.split('.').map(Number) ?? [];
  return !(ownMajor < major || (ownMajor === major && ownMinor < minor));
}

/** A call that returns the arrays of JAX or CuPy has no use for PyTorch's tools. */
export const isTorchCall = ({ run }: Known): boolean => run?.execution?.arrays === undefined;

/** torch.compile came with PyTorch 2.0, and needs Triton, which needs a Volta card or a later one. */
export function canCompile(known: Known): boolean {
  const { run, step, evidence } = known;
  // A GTX 1660 counts as generation 6 for its lack of tensor cores, yet Triton runs on it.
  const generation = parseInt((run ?? step)?.device.capability ?? '') || evidence?.generation;
  const hasTriton = run?.execution?.hasTriton !== false;
  return isTorchCall(known) && hasTorchVersion(known, 2, 0) && hasTriton && (generation ?? 7) >= 7;
}
