export const SECRET = 'hunter2';

export const KEYS = [
  'AKIAIOSFODNN7EXAMPLE',
  'qwhzkrmvtplxnbsdgfjc',
  'Zx9Qw3Er7Ty1Ui5Op2As',
  'xKqPzLmNvBtRwYsDfGhJ',
  'k3j4h5g6f7d8s9a0q1w2',
  'c0ffee12ab34',
];

const LONG_NUMBERS = [
  '79161234567',
  '4111111111111111',
  '4111_1111_1111_1111',
  '123456789',
  '0x9f86d081884c7d659a2feaa0c55ad015a3',
  '0X9F86_D081_884C',
  '0o1115630457207',
  `0b${(79161234567).toString(2)}`,
  '79161234567.0',
  '79161234567.',
  '.79161234567',
  '7.9161234567e10',
  '79161234567j',
];
const ORDINARY_NUMBERS = [
  '50257, 1_000_000_000, 10_000_000_000, 16777216, 134217728, 1610612736, 2147483647, 18446744073709551615',
  '0xFFFFFFFF, 0xFF00FF00, 0x7fffffff, 0x9E3779B9, 1_000_000_007, 999999999, 0b1010, 0o755',
  '0.044715, 0.48145466, 1e-12, 0.000000000001, 6.02e23, 0.3333333333333333, 1.5j, x1.y2',
  '0.7978845608028654, 0.7978845608, 3.14159265358979323846, 0.70710678118654752440, 1.44269504089',
];

/** Names with no dot, which both the probe and the readers judge. */
export const PLAIN_NAMES = [
  ...['слой1', '层1', 'परत', 'Add & Norm', 'Feed-Forward (wide)', 'Загрузка данных', 'Q, K + V'],
  ...['Conv2dNormActivation', 'GPTNeoXForCausalLM', 'scaleddotproductattention', 'mlp_1024_4096_1024'],
];
export const PRIVATE_NAMES = [
  ...KEYS,
  ...[
    `sk_live_${KEYS[2]}`,
    'xK3-pQ9_zLm2Wv8-Rt4Yb',
    '123e4567-e89b-12d3-a456-426614174000',
    'password hunter2',
  ],
  ...['call 79161234567 back', '+7 (916) 123-45-67', '4111 1111 1111 1111', '4111_1111_1111_1111'],
  ...['ip-10-20-3-17', 'gpu-node-17', 'rig7:8080', 'ivan@rig7', '2001:db8::fe80', '/home/ivan', 'C:\\ivan'],
];
/** Only a trace's label can hold a dot. */
export const PRIVATE_DOTTED_NAMES = [
  ...['gpu7.acme.com', 'train.acme.net', 'model.internal', 'fetch 10.20.3.17', 'ivan@acme.org'],
  ...['ivan.petrov', 'run by Ivan.Petrov', 'ivan.petrov.forward', 'иван.петров'],
  ...['patients.csv', 'load train.parquet', 'model.bin', 'пациенты.xlsx'],
];

/** Lines of Python, and what may be shared of them. */
export const MASKED_LINES: [line: string, masked: string][] = [
  [`x = np.load("s3://acme/x.npy?token=${SECRET}")  # /home/${SECRET}`, 'x = np.load("…")'],
  [`f('${SECRET}', "it's # ${SECRET}", 2)  # it's "${SECRET}"`, 'f("…", "…", 2)'],
  [`f("\\"${SECRET}\\\\", rb'\\'${SECRET}', U"é${SECRET}")`, 'f("…", rb"…", U"…")'],
  [`print(f"${SECRET} {d['${SECRET}']:>{width}}", x.item())`, 'print(f"…", x.item())'],
  [
    `y = a["${SECRET}"] if "${SECRET}" in a else "${SECRET}" "${SECRET}"`,
    'y = a["…"] if "…" in a else "…" "…"',
  ],
  [`x.to("cuda:0").to('cpu').to("cuda ${SECRET}")`, `x.to("cuda:0").to('cpu').to("…")`],
  ...LONG_NUMBERS.map((number): [string, string] => [`y = f(x, ${number}) + 1`, 'y = f(x, …) + 1']),
  [`y = user_79161234567 + ${KEYS[0]}`, 'y = user_… + …'],
  ...[
    ...ORDINARY_NUMBERS.map((numbers) => `f(${numbers})`),
    'loss(x, reduction="mean") + compile(f, mode="reduce-overhead")(x[..., ::2] // 2, "")',
    'for i in range(3): y = not x and {k: 1e-3 for k in z}',
  ].map((line): [string, string] => [line, line]),
];

/** Symbols of kernels, and what may be shared of them. */
export const MASKED_SYMBOLS: [symbol: string, masked: string][] = [
  ...[...KEYS, '79161234567'].map((secret): [string, string] => [
    `void run_${secret}<8>(int)`,
    'void run_…<8>(int)',
  ]),
  ...['10.20.3.17', 'gpu7.acme.com', 'ivan@acme.org', 'fe80::1ff:fe23', 'patients.csv'].map(
    (secret): [string, string] => [`run<${secret}>`, 'run<…>'],
  ),
  ...[
    'sm90_xmma_gemm_tilesize128x128x32_warpgroupsize1x1x1<c10::add, 2147483647>',
    '_ZN7cutlass4gemm9GemmShapeILi64ELi128ELi16EEENS4_',
    '?run@native@at@@YAXPEAM0H@Z',
  ].map((symbol): [string, string] => [symbol, symbol]),
];

export const FILE_NAMES: [name: string, masked: string][] = [
  ['ivan.petrov.py', '….py'],
  ['run 10.20.3.17.py', 'run ….py'],
  ['job_79161234567.py', 'job_….py'],
  ['patients.csv', '…'],
  ...['train.v2.py', 'llama3.1_bench.py', 'модель.py', '<stdin>'].map((name): [string, string] => [
    name,
    name,
  ]),
];

export const PATHS = [
  `/home/${SECRET}/a.cu`,
  `/home/John ${SECRET}/my ${SECRET} (old), ${SECRET}/${SECRET} a.cu`,
  `C:\\Program Files (x86)\\${SECRET} ${SECRET}\\a.cu`,
  `${SECRET} ${SECRET}/a.cu`,
  `https://me:${SECRET}@acme.example/a.cu?token=${SECRET}`,
];
