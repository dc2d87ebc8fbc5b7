import type { cures as english } from '../en/cures';

export const cures: typeof english = {
  inference: { tip: 'eval() + no_grad()', post: '' },
  ifInference: { tip: 'Инференс: eval() + no_grad()', post: '' },
  training: { tip: 'Замеряй шаг целиком', post: 'В обучении замеряй шаг целиком, вместе с backward.' },
  forgotBoth: {
    tip: 'Забыты eval() и no_grad()',
    post: 'Режим train, autograd включён: добавь eval() и no_grad().',
  },
  forgotNoGrad: { tip: 'Забыт no_grad()', post: 'Autograd остался включён: добавь no_grad().' },
  forgotEval: { tip: 'Забыт eval()', post: 'Модель осталась в режиме обучения: вызови eval().' },
  launches: { tip: 'Попробуй CUDA graph', post: 'Поможет CUDA graph или батч побольше.' },
  hostWork: { tip: 'Готовь данные заранее', post: 'Готовь данные заранее, пока GPU считает.' },
  hiddenSync: { tip: 'Вынеси sync из вызова', post: 'Вынеси sync из вызова.' },
  gradScaler: {
    tip: 'Оптимизатор с fused=True',
    post: 'Sync делает GradScaler: поможет оптимизатор с fused=True или bf16.',
  },
  pageableCopy: {
    tip: 'Копируй через pinned-память',
    post: 'Возьми pinned-память и non_blocking=True, а перед чтением сделай sync.',
  },
  copy: { tip: 'Держи данные на GPU', post: 'Держи данные на GPU или копируй, пока он считает.' },
  missedWork: { tip: 'Дождись всех стримов', post: 'Перед end.record() нужен wait_stream().' },
  noGpuWork: { tip: 'Перенеси модель на GPU', post: 'Сделай model.cuda() и x = x.cuda().' },
  tooShort: { tip: 'Замеряй пачку в CUDA graph', post: 'Замеряй пачку вызовов в CUDA graph.' },
  slowTail: {
    tip: 'Найди, что тормозит',
    post: 'Часть прогонов тормозит, и среднее — {mean}: ищи причину.',
  },
  launchBlocking: { tip: 'Выключи CUDA_LAUNCH_BLOCKING', post: 'Выключи его и повтори замер.' },
  fullQueue: { tip: 'Объедини мелкие ядра', post: 'Объедини ядра или замеряй кусок поменьше.' },
  sharedGpu: { tip: 'Освободи GPU', post: 'Освободи GPU и повтори замер.' },
  profiled: { tip: 'Замеряй без профайлера', post: 'Повтори замер без профайлера.' },
  badOutput: { tip: 'Сначала проверь результат', post: 'Проверь результат, прежде чем верить времени.' },
  inconsistent: { tip: 'Повтори замер', post: 'Повтори замер.' },
};
