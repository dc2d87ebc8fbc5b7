// The Russian texts of the act "why" about operators that are not fused.
import type { fusion as english } from '../../en/why/fusion';

export const fusion: typeof english = {
  elementwise: {
    title: 'Каждый кернел ходит в память',
    headline: 'GPU гоняет данные, а не считает',
    detail: 'Одному кернелу хватит одного похода',
    post: 'Каждая операция — отдельный кернел: он читает тензор из памяти и пишет результат обратно. Если объединить цепочку в один кернел, поход в память будет один.',
    labels: { fault: '{value}', cure: 'torch.compile', result: 'реже в память' },
  },
  optimizer: {
    title: 'Что делает optimizer.step()',
    headline: 'Оптимизатор гоняет данные',
    detail: 'Каждое действие — новый поход в память',
    post: 'Оптимизатор считает формулу по одному действию и ради каждого гоняет через память тензоры размером с модель. Fused-версия делает всё за один проход.',
    labels: { fault: '{value}', cure: 'fused=True', result: 'за один поход' },
  },
  casts: {
    title: 'Лишние походы в память',
    headline: 'Копии дороже самого счёта',
    detail: 'Приведи тип и формат один раз, заранее',
    post: 'Чтобы сменить тип или формат, GPU читает весь тензор и пишет его копию — и так каждый раз. Если подготовить тензор заранее, этот поход в память не нужен.',
    labels: { fault: 'на копии: {value}', cure: 'если заранее', result: 'без копий' },
  },
  layout: {
    title: 'Лишние походы вокруг свёртки',
    headline: 'GPU перекладывает тензоры',
    detail: 'Свёртке нужен NHWC, а данные — в NCHW',
    post: 'Быстрой свёртке нужен порядок NHWC, а тензоры лежат в NCHW: cuDNN перекладывает их туда и обратно через память. С channels_last они сразу лежат как надо.',
    labels: { fault: 'лишние: {value}', cure: 'channels_last', result: 'напрямую' },
  },
  labels: {
    memory: 'память GPU',
    legend: '↓ чтение   ↑ запись',
    diagram: 'схема',
    fused: 'всё сразу',
    copy: 'копия',
    compute: 'счёт',
    toNhwc: 'в NHWC',
    convolution: 'свёртка',
    back: 'в NCHW',
    inAll: 'итого {value}',
    atLeast: 'от {value}',
    megabytes: '{value}\u00a0МБ',
    gigabytes: '{value}\u00a0ГБ',
  },
};
