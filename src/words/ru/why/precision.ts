// The Russian texts of the act "why" about number formats, such as fp32 and fp64.
import type { precision as english } from '../../en/why/precision';

export const precision: typeof english = {
  fp32: {
    title: 'Почему fp32 — это долго',
    headline: 'Меньше бит — выше скорость',
    detail: 'Чистый fp32 идёт мимо тензорных ядер',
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
  fp64Convolution: {
    title: 'Почему fp64 — это долго',
    headline: 'Выигрыш даёт TF32',
    detail: 'Для свёрток в fp32 cuDNN включает его сам',
    post: 'Свёртки в fp32 cuDNN по умолчанию считает в TF32: это 19 бит и тензорные ядра. Отсюда и выигрыш.',
  },
  labels: {
    fp64: '64 бита',
    fp32: '32 бита',
    TF32: '19 бит',
    bf16: '16 бит',
    fp16: '16 бит',
    range: 'порядок',
    precision: 'мантисса',
    plainCores: 'обычные ядра',
    tensorCores: 'тензорные ядра',
    manyBytes: '{value} байт на число',
    fewBytes: '{value} байта на число',
    afterFloat: 'после .float()',
    ifAllowed: 'если включить',
    roughly: '≈\u00a0{value}',
    faster: '{value} быстрее',
    computeLimit: 'пунктир — оценка, если сменить только тип',
    memoryLimit: 'пунктир — оценка по скорости памяти',
    productsMeasured: 'время одних умножений матриц, по замеру',
    workMeasured: 'время кернелов, по замеру',
    sketch: 'время — схема, не в масштабе',
  },
};
