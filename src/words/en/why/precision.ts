// The English texts of the act "why" about number formats, such as fp32 and fp64.
export const precision = {
  fp32: {
    title: 'Why fp32 is slow',
    headline: 'The tensor cores stand idle',
    detail: 'They need shorter numbers',
    post: 'In fp32 the plain cores multiply the matrices, and the tensor cores stand idle: they need shorter numbers. Giving up some precision buys speed.',
  },
  fp64Memory: {
    title: 'Why fp64 is slow',
    headline: 'Each number is twice as heavy',
    detail: 'In fp32, memory delivers twice as many',
    post: 'A number takes 8 bytes in fp64, and 4 in fp32. Memory moves as many bytes a second, and so half as many numbers.',
  },
  fp64Compute: {
    title: 'Why fp64 is slow',
    headline: 'Precision costs time',
    detail: 'The fastest cores need short numbers',
    post: 'A number in fp64 has 64 bits, and a GPU multiplies short numbers fastest. Such precision is seldom needed.',
  },
  labels: {
    fp64: '64 bits',
    fp32: '32 bits',
    TF32: '19 bits',
    bf16: '16 bits',
    fp16: '16 bits',
    range: 'range',
    precision: 'precision',
    plainCores: 'plain cores',
    tensorCores: 'tensor cores',
    // Russian needs one form of the word for 8 bytes, and another for 2 or 4.
    manyBytes: '{value} bytes a number',
    fewBytes: '{value} bytes a number',
    tflops: '{value}\u00a0TFLOP/s',
    numbersASecond: '{value}\u00a0billion numbers/s',
    faster: '{value} faster',
    computeLimit: "this card's top speed, as measured",
    memoryLimit: "the top speed of this card's memory",
    productsMeasured: 'the measured speed of the products alone',
    workMeasured: 'the measured speed of the kernels',
    sketch: 'speeds are a diagram, not to scale',
  },
};
