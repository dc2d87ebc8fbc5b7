import { type Box, mix, part } from '../geometry';

/** An S-curve from a launch down to where its work starts. */
export interface Thread {
  fromX: number;
  fromY: number;
  toX: number;
  toY: number;
}

export function threadPath({ fromX, fromY, toX, toY }: Thread): string {
  const bend = (fromY + toY) / 2;
  return `M${fromX} ${fromY}C${fromX} ${bend} ${toX} ${bend} ${toX} ${toY}`;
}

export function pointOn({ fromX, fromY, toX, toY }: Thread, along: number): { x: number; y: number } {
  return {
    x: mix(fromX, toX, along * along * (3 - 2 * along)),
    y: mix(fromY, toY, along * (1.5 - 1.5 * along + along * along)),
  };
}

/** Where a thread crosses the upright line at `x`. */
export function heightAt(thread: Thread, x: number): number {
  const across = part(x, thread.fromX, thread.toX);
  return pointOn(thread, 0.5 - Math.sin(Math.asin(1 - 2 * across) / 3)).y;
}

export function crosses(thread: Thread, box: Box): boolean {
  if (thread.toX < box.left || thread.fromX > box.right) return false;
  return heightAt(thread, box.left) < box.bottom && heightAt(thread, box.right) > box.top;
}
