// Runs the given commands at once, each to its end, and fails if any of them does.
import { spawn } from 'node:child_process';

for (const command of process.argv.slice(2)) {
  spawn(command, { shell: true, stdio: 'inherit' }).on('close', (status) => {
    if (status === 0) return;
    // Said last, so that the others' output does not bury it.
    process.on('exit', () => console.error(`Failed: ${command}`));
    process.exitCode = 1;
  });
}
