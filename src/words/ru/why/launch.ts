// The Russian texts of the act "why" about many small kernel launches.
import type { launch as english } from '../../en/why/launch';

export const launch: typeof english = {
  title: 'Вблизи: 4 кернела из {launches}',
  kernels: {
    headline: 'Запуск дольше самого кернела',
    detail: 'GPU досчитал и ждёт следующего',
    post: 'На запуск кернела, вместе с Python, CPU тратит в среднем {launch}, а GPU выполняет его за {kernel} и ждёт следующего. CUDA graph запускает всю цепочку разом.',
  },
  optimizer: {
    headline: 'Запуск дольше самого кернела',
    detail: 'Оптимизатор обновляет веса по одному',
    post: 'Оптимизатор обновляет тензоры по одному. На запуск CPU тратит в среднем {launch}, а кернел работает {kernel}. С fused=True один кернел обновляет сразу много тензоров.',
  },
  labels: {
    launching: 'CPU запускает кернелы',
    call: 'вызов {value}',
    step: 'шаг {value}',
    kernel: 'кернел: {value}',
    oneLaunch: 'запуск на CPU',
    oneKernel: 'кернел на GPU',
    waits: 'ждёт',
    graph: 'CUDA graph: один запуск',
    fused: 'fused=True: один общий кернел',
    cured: 'После правки',
    fewer: 'Теперь запусков: {value}',
    estimate: 'оценка',
    note: 'схема по средним временам',
    traceNote: 'схема по средним, под профайлером',
  },
};
