// `measure --self-test`: times kernels that spin for a known time, and prints how far the timing is off.
import { toPlainText } from '../common/plain-text';
import { runSelfTest } from '../probe/driver/launch';

function formatError(measuredMs: number, lengthMs: number): string {
  const microseconds = (measuredMs - lengthMs) * 1000;
  return `${microseconds < 0 ? '' : '+'}${microseconds.toFixed(1)} µs`;
}

export async function printSelfTest(device: number): Promise<void> {
  const { gpuName, runs, spins } = await runSelfTest(device);
  const rows = [
    ['Spin', 'Measured', 'Error', 'Plain error'],
    ...spins.map(({ lengthMs, hiddenMs, plainMs }) => [
      `${lengthMs} ms`,
      `${hiddenMs.toFixed(4)} ms`,
      formatError(hiddenMs, lengthMs),
      formatError(plainMs, lengthMs),
    ]),
  ];
  console.log(
    `Spins of known length on ${toPlainText(gpuName)}, through the CUDA driver API; medians of ${runs} runs\n`,
  );
  for (const row of rows) console.log(row.map((cell) => cell.padStart(13)).join(''));
  console.log(
    '\n"Error" hides the launch behind a queued kernel. "Plain error" includes it, as measurements do.',
  );
}
