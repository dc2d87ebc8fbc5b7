// The Russian texts of the act "why" about number formats, such as fp32 and fp64.
import type { precision as english } from '../../en/why/precision';

export const precision: typeof english = {
  fp32: {
    title: 'Почему fp32 — это долго',
    headline: 'Тензорные ядра простаивают',
    detail: 'Им нужны числа покороче',
    post: 'В fp32 матрицы перемножают обычные ядра, а тензорные простаивают: им нужны числа покороче. Отдаёшь часть точности — получаешь скорость.',
  },
  fp64Memory: {
    title: 'Почему fp64 — это долго',
    headline: 'Каждое число вдвое тяжелее',
    detail: 'В fp32 память отдаёт вдвое больше чисел',
    post: 'Число в fp64 занимает 8 байт, а в fp32 — 4. Через память в секунду проходит столько же байт, а чисел — вдвое меньше.',
  },
  fp64Compute: {
    title: 'Почему fp64 — это долго',
    headline: 'За точность платишь временем',
    detail: 'Самые быстрые ядра — для коротких чисел',
    post: 'В fp64 у числа 64 бита, а быстрее всего GPU перемножает короткие числа. Такая точность нужна редко.',
  },
  labels: {
    fp64: '64 бита',
    fp32: '32 бита',
    TF32: '19 бит',
    bf16: '16 бит',
    fp16: '16 бит',
    range: 'порядок',
    precision: 'точность',
    plainCores: 'обычные ядра',
    tensorCores: 'тензорные ядра',
    manyBytes: '{value} байт на число',
    fewBytes: '{value} байта на число',
    tflops: '{value}\u00a0TFLOP/s',
    numbersASecond: '{value}\u00a0млрд чисел/с',
    faster: '{value} быстрее',
    computeLimit: 'предельная скорость этой карты, по замеру',
    memoryLimit: 'предельная скорость памяти этой карты',
    productsMeasured: 'скорость одних умножений матриц, по замеру',
    workMeasured: 'скорость кернелов, по замеру',
    sketch: 'скорость — схема, не в масштабе',
  },
};
