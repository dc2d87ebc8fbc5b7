import type { cures as english } from '../en/cures';

export const cures: typeof english = {
  inference: { tip: 'eval() + no_grad()', post: '' },
  ifInference: { tip: 'Инференс: eval() + no_grad()', post: '' },
  training: { tip: 'Замеряй шаг целиком', post: 'В обучении замеряй шаг целиком, вместе с backward.' },
  'eval-no-grad': {
    tip: 'Забыты eval() и no_grad()',
    post: 'Режим train, autograd включён: добавь eval() и no_grad().',
  },
  'no-grad': { tip: 'Забыт no_grad()', post: 'Autograd остался включён: добавь no_grad().' },
  forgotEval: { tip: 'Забыт eval()', post: 'Модель осталась в режиме обучения: вызови eval().' },
  'cuda-graph': { tip: 'Попробуй CUDA graph', post: 'Поможет CUDA graph или батч побольше.' },
  'prepare-ahead': { tip: 'Готовь данные заранее', post: 'Готовь данные заранее, пока GPU считает.' },
  'remove-sync': { tip: 'Вынеси sync из вызова', post: 'Вынеси sync из вызова.' },
  'fused-optimizer': {
    tip: 'Оптимизатор с fused=True',
    post: 'Включи в оптимизаторе fused=True: он обойдётся одним проходом и не будет ждать GPU.',
  },
  'pin-memory': {
    tip: 'Копируй через pinned-память',
    post: 'Возьми pinned-память и non_blocking=True, а перед чтением сделай sync.',
  },
  pinnedStream: {
    tip: 'Pinned-память + второй стрим',
    post: 'Копируй из pinned-памяти в отдельном стриме, с non_blocking=True. Основной стрим дождётся конца копирования.',
  },
  'move-less': { tip: 'Держи данные на GPU', post: 'Держи данные на GPU или копируй, пока он считает.' },
  'wait-stream': { tip: 'Дождись всех стримов', post: 'Перед end.record() нужен wait_stream().' },
  'move-to-gpu': { tip: 'Перенеси модель на GPU', post: 'Сделай model.cuda() и x = x.cuda().' },
  'batch-calls': { tip: 'Замеряй пачку в CUDA graph', post: 'Замеряй пачку вызовов в CUDA graph.' },
  'find-stall': {
    tip: 'Найди, что тормозит',
    post: 'Часть прогонов тормозит, и среднее — {mean}: ищи причину.',
  },
  'unset-launch-blocking': { tip: 'Выключи CUDA_LAUNCH_BLOCKING', post: 'Выключи его и повтори замер.' },
  compile: {
    tip: 'Объедини в один кернел',
    post: 'Объедини операции в один кернел: это умеет torch.compile.',
  },
  'free-gpu': { tip: 'Освободи GPU', post: 'Освободи GPU и повтори замер.' },
  'no-profiler': { tip: 'Замеряй без профайлера', post: 'Повтори замер без профайлера.' },
  'find-race': { tip: 'Сначала проверь результат', post: 'Проверь результат, прежде чем верить времени.' },
  'check-inputs': { tip: 'Сначала проверь вход', post: 'Проверь входные данные, прежде чем верить времени.' },
  'measure-again': { tip: 'Повтори замер', post: 'Повтори замер.' },
  launchesAfterSync: {
    tip: 'Убери sync, потом CUDA graph',
    post: 'Сначала убери sync из вызова, потом попробуй CUDA graph.',
  },
  'reduce-overhead': {
    tip: 'Попробуй torch.compile',
    post: 'Попробуй torch.compile с mode="reduce-overhead".',
  },
  'compile-more': {
    tip: 'Компилируй кусок побольше',
    post: 'Компилируй кусок побольше или не компилируй вовсе.',
  },
  'batch-loop': { tip: 'Убери sync из цикла', post: 'Замени цикл одной операцией над всем батчем.' },
  'upload-once': { tip: 'Загрузи тензор заранее', post: 'Перенеси тензор на GPU заранее, до вызова.' },
  'keep-cache': { tip: 'Убери empty_cache()', post: 'Убери empty_cache() из вызова.' },
  'loader-workers': { tip: 'Готовь батчи параллельно', post: 'Задай num_workers в DataLoader.' },
  'faster-loader': {
    tip: 'Добавь воркеров',
    post: 'Добавь воркеров в DataLoader или облегчи подготовку данных.',
  },
  'anomaly-off': {
    tip: 'Выключи detect_anomaly',
    post: 'detect_anomaly нужен только для отладки: выключи его.',
  },
  'block-until-ready': {
    tip: 'Вызови block_until_ready()',
    post: 'В JAX результата ждут через block_until_ready().',
  },
  'sync-library': {
    tip: 'Дождись результата',
    post: 'Дождись результата в самой библиотеке: в JAX это block_until_ready().',
  },
  'warm-up': { tip: 'Сначала прогрей модель', post: 'Сделай несколько вызовов до старта профайлера.' },
  'dynamic-shapes': {
    tip: 'Включи dynamic=True',
    post: 'torch.compile компилирует заново: попробуй dynamic=True.',
  },
  'runtime-argument': {
    tip: 'Убери tl.constexpr',
    post: 'Triton компилирует заново: убери tl.constexpr у значения, которое меняется.',
  },
  'fixed-shapes': {
    tip: 'Зафиксируй размеры',
    post: 'Каждый новый размер готовится заново: дополняй входы до фиксированных.',
  },
  'freeze-gc': {
    tip: 'Вызови gc.freeze()',
    post: 'Тормозит сборщик мусора: вызови gc.freeze() после подготовки.',
  },
  tf32: { tip: 'Включи TF32', post: 'Ускорит TF32 или bf16.' },
  autocast: { tip: 'Включи autocast', post: 'Попробуй autocast в половинной точности.' },
  fp32: { tip: 'Перейди на float32', post: 'Переведи модель и данные из float64 через .float().' },
  pad: {
    tip: 'Дополни матрицу нулями',
    post: 'Дополни размеры матриц до кратных 8, а большие — до кратных 64.',
  },
  'static-cache': {
    tip: 'Включи статический кэш',
    post: 'Генерируй с cache_implementation="static": transformers сам скомпилирует шаг в CUDA graph.',
  },
  'last-logits': {
    tip: 'Считай только последний токен',
    post: 'lm_head считает логиты для всех позиций. Если нужен только следующий токен, передай logits_to_keep=1.',
  },
  'fused-attention': { tip: 'Включи SDPA', post: 'Перейди на scaled_dot_product_attention.' },
  'fewer-casts': { tip: 'Приводи типы заранее', post: 'Приводи типы и формат один раз, до вызова.' },
  'channels-last': { tip: 'Включи channels_last', post: 'Переведи модель и вход в channels_last.' },
  'kv-cache': { tip: 'Включи KV-кэш', post: 'Генерируй с use_cache=True.' },
  'keep-weights': {
    tip: 'Держи веса на GPU',
    post: 'Веса загружаются при каждом вызове: держи их на GPU, если помещаются.',
  },
  'bucket-key': {
    tip: 'Округли ключ autotune',
    post: 'Triton подбирает кернел под каждый ключ: округляй ключ до степени двойки.',
  },
  'jit-once': {
    tip: 'Вызови jax.jit один раз',
    post: 'Вызови jax.jit один раз, до цикла, и сохрани результат.',
  },
  'raise-recompile-limit': {
    tip: 'Подними лимит компиляций',
    post: 'torch.compile исчерпал лимит перекомпиляций, и остальное идёт без него: подними лимит.',
  },
  'compile-the-rest': {
    tip: 'Скомпилируй и остальное',
    post: 'Большая часть работы идёт мимо torch.compile: fullgraph=True покажет разрывы.',
  },
  fp16: { tip: 'Возьми fp16 вместо bf16', post: 'На этой карте бери fp16 вместо bf16.' },
  'repeat-heads': {
    tip: 'Повтори головы K и V',
    post: 'Attention откатился на обычную математику: повтори головы K и V вручную.',
  },
  'find-fallback': {
    tip: 'Узнай причину отката',
    post: 'Attention откатился на обычную математику: запрети это, и PyTorch назовёт причину.',
  },
  'no-checkpointing': {
    tip: 'Выключи checkpointing',
    post: 'Выключи gradient checkpointing или оставь его на части слоёв.',
  },
  'patches-as-product': {
    tip: 'Ядро = вход? Бери F.linear',
    post: 'Ядро свёртки накрывает весь вход, так что F.linear даст то же самое.',
  },
};
