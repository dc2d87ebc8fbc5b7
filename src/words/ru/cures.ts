// The Russian texts of each cure, by its code, and of a few general tips.
// The acts "cure" and "checklist" show `tip`. `post` is the line in the post, where an empty text adds nothing.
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
  'cuda-graph': { tip: 'Попробуй CUDA graph', post: 'Если размеры не меняются, попробуй CUDA graph.' },
  'remove-sync': { tip: 'Убери или отложи sync', post: 'Убери sync или отложи его.' },
  'fused-optimizer': {
    tip: 'Оптимизатор с fused=True',
    post: 'Включи в оптимизаторе fused=True: он обойдётся одним проходом по весам.',
  },
  'pin-memory': {
    tip: 'Копируй через pinned-память',
    post: 'Возьми pinned-память и non_blocking=True, а перед чтением сделай sync.',
  },
  pinnedStream: {
    tip: 'Pinned-память + второй стрим',
    post: 'Копируй из pinned-памяти в отдельном стриме, с non_blocking=True. Основной стрим дождётся конца копирования.',
  },
  'wait-stream': { tip: 'Дождись всех стримов', post: 'Перед end.record() нужен wait_stream().' },
  'move-to-gpu': { tip: 'Перенеси модель на GPU', post: 'Сделай model.cuda() и x = x.cuda().' },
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
    post: 'Сначала убери sync, потом попробуй CUDA graph.',
  },
  'compile-more': {
    tip: 'Компилируй кусок побольше',
    post: 'Компилируй кусок побольше или не компилируй вовсе.',
  },
  'batch-loop': {
    tip: 'Убери sync из цикла',
    post: 'Если шаги независимы, замени цикл одной операцией над всем батчем.',
  },
  'remove-loop': {
    tip: 'Одна операция вместо цикла',
    post: 'Убери цикл: посчитай всё одной операцией.',
  },
  sequentialLoop: {
    tip: 'Найди готовую операцию',
    post: 'Каждая итерация зависит от предыдущей, так что ищи готовую операцию, которая заменит весь цикл.',
  },
  'compute-on-gpu': {
    tip: 'Считай сразу на GPU',
    post: 'Создавай эти тензоры сразу на GPU: device="cuda".',
  },
  'larger-products': {
    tip: 'Объедини мелкие умножения',
    post: 'Если матрица одна на много векторов, сложи их в строки и умножь один раз.',
  },
  'upload-once': {
    tip: 'Загрузи тензор заранее',
    post: 'Если тензор не меняется, перенеси его на GPU заранее.',
  },
  'keep-cache': { tip: 'Убери empty_cache()', post: 'Убери empty_cache().' },
  'loader-workers': {
    tip: 'Готовь батчи параллельно',
    post: 'Если есть свободные ядра, задай num_workers в DataLoader.',
  },
  'faster-loader': {
    tip: 'Добавь воркеров',
    post: 'Если есть свободные ядра, подними num_workers в DataLoader.',
  },
  'keep-workers': {
    tip: 'Не перезапускай воркеры',
    post: 'Воркеры каждый раз стартуют заново: задай persistent_workers=True.',
  },
  'anomaly-off': {
    tip: 'Выключи detect_anomaly',
    post: 'detect_anomaly нужен только для отладки: выключи его.',
  },
  'block-until-ready': {
    tip: 'Вызови block_until_ready()',
    post: 'В JAX результата ждут через block_until_ready().',
  },
  'warm-up': { tip: 'Сначала прогрей модель', post: 'Сделай несколько вызовов до старта профайлера.' },
  'dynamic-shapes': {
    tip: 'Включи dynamic=True',
    post: 'torch.compile компилирует заново: если меняется размер, попробуй dynamic=True.',
  },
  'benchmark-off': {
    tip: 'Выключи cudnn.benchmark',
    post: 'cuDNN подбирает алгоритм под каждый размер: выключи cudnn.benchmark.',
  },
  'freeze-gc': {
    tip: 'Вызови gc.freeze()',
    post: 'Тормозит сборщик мусора: вызови gc.freeze() после подготовки.',
  },
  tf32: { tip: 'Включи TF32', post: 'Ускорит TF32.' },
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
  'fused-attention': {
    tip: 'Включи SDPA',
    post: 'Если сами веса внимания не нужны, перейди на scaled_dot_product_attention.',
  },
  'channels-last': {
    tip: 'Включи channels_last',
    post: 'Переведи модель в channels_last.',
  },
  channelsLast3d: { tip: 'Включи channels_last_3d', post: 'Переведи модель в channels_last_3d.' },
  'kv-cache': { tip: 'Включи KV-кэш', post: 'Генерируй с use_cache=True.' },
  'keep-weights': {
    tip: 'Держи веса на GPU',
    post: 'Веса загружаются снова и снова: держи их на GPU, если помещаются.',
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
  fp16: { tip: 'Возьми fp16 вместо bf16', post: 'На этой карте бери fp16 вместо bf16.' },
  'repeat-heads': {
    tip: 'Повтори головы K и V',
    post: 'Attention откатился на обычную математику: повтори головы K и V вручную.',
  },
  'no-checkpointing': {
    tip: 'Выключи checkpointing',
    post: 'Выключи gradient checkpointing или оставь его на части слоёв.',
  },
  'patches-as-product': {
    tip: 'Фильтр = вход? Бери F.linear',
    post: 'Фильтр свёртки накрывает весь вход, так что F.linear даст то же самое.',
  },
};
