import { existsSync, readFileSync } from 'node:fs';
import { ExpectedError } from '../common/errors';

const OWN_LIMITS = '/proc/self/limits';

/**
 * A browser reserves over a terabyte of addresses, and under a lower limit dies with no word of why. Call this
 * before loading Remotion's renderer, which can use up such a limit by itself.
 */
export function refuseAddressLimit(): void {
  const limits = existsSync(OWN_LIMITS) ? readFileSync(OWN_LIMITS, 'utf8') : '';
  if (!(Number(/^Max address space +(\d+)/m.exec(limits)?.[1]) < 2 ** 40)) return;
  throw new ExpectedError(
    'A browser cannot run with the address space limited by `ulimit -v`. Lift the limit, or render on another machine.',
  );
}
