// The Russian texts of the act "why" about attention that writes out its whole matrix of scores.
import type { attention as english } from '../../en/why/attention';

export const attention: typeof english = {
  title: 'Почему attention дорогой',
  headline: 'Вся матрица лежит в памяти',
  detail: 'SDPA в PyTorch считает её плитками',
  post: 'Attention сравнивает каждый токен с каждым. Медленный код пишет всю эту матрицу в память GPU и читает обратно. А scaled_dot_product_attention (FlashAttention, cuDNN) считает её плитками и целиком не хранит.',
  labels: {
    whole: 'Целиком',
    tiled: 'Плитками',
    matrices: '× {value}',
    batchAndHeads: 'батч и головы',
    copies: 'в памяти {value} копии',
    dropped: 'посчитал и забыл',
    memory: 'в памяти GPU',
    callMemory: 'память на вызов',
    everything: 'вся матрица',
    allStored: 'хранит всю матрицу',
    tileStored: 'матрицу не хранит',
    nothing: 'матрицы нет',
    schematic: 'схема',
  },
};
