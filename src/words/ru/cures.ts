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
    post: 'Синхронизацию вызывает GradScaler.step(): включи fused=True или перейди на bf16 без GradScaler.',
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
  fullQueue: { tip: 'Слей мелкие операции', post: 'Мелкие операции сольёт torch.compile.' },
  sharedGpu: { tip: 'Освободи GPU', post: 'Освободи GPU и повтори замер.' },
  profiled: { tip: 'Замеряй без профайлера', post: 'Повтори замер без профайлера.' },
  badOutput: { tip: 'Сначала проверь результат', post: 'Проверь результат, прежде чем верить времени.' },
  inconsistent: { tip: 'Повтори замер', post: 'Повтори замер.' },
  launchesAfterSync: {
    tip: 'Убери sync, потом CUDA graph',
    post: 'Сначала убери sync из вызова, потом попробуй CUDA graph.',
  },
  reduceOverhead: { tip: 'Попробуй torch.compile', post: 'Попробуй torch.compile с mode="reduce-overhead".' },
  compileMore: {
    tip: 'Компилируй кусок побольше',
    post: 'Компилируй кусок побольше или не компилируй вовсе.',
  },
  batchLoop: { tip: 'Убери sync из цикла', post: 'Замени цикл одной операцией над всем батчем.' },
  uploadOnce: { tip: 'Загрузи тензор заранее', post: 'Перенеси тензор на GPU заранее, до вызова.' },
  keepCache: { tip: 'Убери empty_cache()', post: 'Убери empty_cache() из вызова.' },
  loaderWorkers: { tip: 'Дай DataLoader воркеров', post: 'Задай num_workers в DataLoader.' },
  fasterLoader: {
    tip: 'Добавь воркеров',
    post: 'Добавь воркеров в DataLoader или облегчи подготовку данных.',
  },
  anomalyOff: {
    tip: 'Выключи detect_anomaly',
    post: 'detect_anomaly нужен только для отладки: выключи его.',
  },
  blockUntilReady: {
    tip: 'Вызови block_until_ready()',
    post: 'В JAX результата ждут через block_until_ready().',
  },
  syncLibrary: {
    tip: 'Дождись результата',
    post: 'Дождись результата в самой библиотеке: в JAX это block_until_ready().',
  },
  warmUp: { tip: 'Сначала прогрей модель', post: 'Сделай несколько вызовов до старта профайлера.' },
  dynamicShapes: {
    tip: 'Включи dynamic=True',
    post: 'torch.compile компилирует заново: попробуй dynamic=True.',
  },
  runtimeArgument: {
    tip: 'Убери tl.constexpr',
    post: 'Triton компилирует заново: убери tl.constexpr у значения, которое меняется.',
  },
  fixedShapes: {
    tip: 'Зафиксируй размеры',
    post: 'Каждый новый размер готовится заново: дополняй входы до фиксированных.',
  },
  freezeGc: {
    tip: 'Вызови gc.freeze()',
    post: 'Тормозит сборщик мусора: вызови gc.freeze() после подготовки.',
  },
  tf32: { tip: 'Включи TF32', post: 'Ускорит TF32 или bf16.' },
  autocast: { tip: 'Включи autocast', post: 'Попробуй autocast в половинной точности.' },
  fp32: { tip: 'Перейди на float32', post: 'Переведи модель и данные из float64 через .float().' },
  pad: { tip: 'Дополни до кратного 8', post: 'Дополни размеры матриц до кратных 8.' },
  fusedAttention: { tip: 'Включи SDPA', post: 'Перейди на scaled_dot_product_attention.' },
  fewerCasts: { tip: 'Приводи типы заранее', post: 'Приводи типы и формат один раз, до вызова.' },
  channelsLast: { tip: 'Включи channels_last', post: 'Переведи модель и вход в channels_last.' },
  kvCache: { tip: 'Включи KV-кэш', post: 'Генерируй с use_cache=True.' },
};
