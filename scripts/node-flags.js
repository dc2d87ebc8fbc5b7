/**
 * Flags for the lint, the type checks and the tests' workers. These run much code for a short time, side by side.
 * Node's defaults suit a long run with cores to spare, and would take up to a quarter more CPU time here.
 */
export const NODE_FLAGS = [
  // With more room, garbage is collected less often.
  '--max-semi-space-size=64',
  '--initial-old-space-size=500',
  '--single-threaded-gc',
  // Inlining takes the compiler longer than it saves the program.
  '--no-turbo-inlining',
];
