export const scores = {
  title: 'Почему attention дорогой',
  headline: 'Вся матрица — в память',
  detail: 'FlashAttention её целиком не хранит',
  curedDetail: 'Быстрый вариант её целиком не хранит',
  post: 'Attention сравнивает каждый токен с каждым, и здесь вся эта матрица пишется в память GPU, а потом читается обратно. FlashAttention считает её плитками и целиком не хранит.',
  labels: {
    whole: 'Целиком',
    tiled: 'Плитками',
    matrices: 'таких в памяти: {value}',
    dropped: 'посчитал и забыл',
    memory: 'в памяти GPU',
    callMemory: 'память на вызов',
    everything: 'вся матрица',
    nothing: 'матрицы нет',
    schematic: 'схема',
  },
};
