// The Russian texts of the act "limit", which shows how near the work comes to the GPU's limit.
import type { limit as english } from '../en/limit';

export const limit: typeof english = {
  titles: {
    near: 'Карта уже на пределе',
    far: 'GPU занят, но не разогнался',
    between: 'Далеко ли до потолка',
  },
  labels: {
    memory: 'предел памяти',
    compute: 'предел вычислений{value}',
    card: 'предел карты',
    bandwidth: '{value} ТБ/с',
    intensity: 'операций на байт →',
    ofTime: '{value} времени',
    ofLimit: '{value} пика',
    wholeCall: 'в целом: {value} от предела',
    slower: 'медленнее',
  },
  onePatch: 'Причина — фильтр размером со вход',
  healthy: {
    title: 'Явных потерь нет',
    headline: 'В целом — {reached} от предела',
    detail: 'А этот {top} выжимает {limit}',
  },
  beside: {
    headline: '{top}: {limit} от предела',
    detail: 'А соседний {second} выжимает {secondShare}',
    post: '{top} занимает {share} времени GPU, а выжимает лишь {limit} от предела карты. Карта тут ни при чём: соседний {second} выжимает {secondShare}.',
  },
  below: {
    headline: 'Этот {top}: {limit} от предела',
    detail: 'Потолок карты выше {change}',
    post: 'Этот {top} занимает {share} времени GPU и выжимает {limit} от предела карты. Потолок, который задают память и скорость счёта, выше {change}.',
  },
  partly: {
    headline: 'Этот {top}: {limit} от предела',
    detail: 'А весь {call} выжимает {secondShare}',
    post: 'Самый дорогой {top} выжимает {limit} от предела карты и занимает {share} времени GPU. Весь {call} выжимает {secondShare}.',
  },
  compute: {
    headline: 'Этот {top}: {limit} от предела',
    detail: 'Чтобы ускорить, надо меньше считать',
    post: 'Самый дорогой {top} упёрся в скорость счёта: {limit} от предела карты. Заметно ускорить его можно, только если считать меньше или в числах покороче.',
  },
  lowRoof: {
    headline: 'Этот {top} упёрся в потолок',
    detail: 'Но в fp16 потолок выше {change}',
    post: 'Самый дорогой {top} выжимает {limit} от предела карты для своего типа чисел. В fp16 этот предел выше {change}.',
  },
  memory: {
    headline: 'Этот {top} упёрся в память',
    detail: 'Данные идут на {limit} её скорости',
    post: 'Самый дорогой {top} мало считает на каждый байт, и темп задаёт память: {limit} от её предела. Чтобы ускорить его, надо гонять меньше байтов или больше считать на каждый.',
  },
};
