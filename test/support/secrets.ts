export const SECRET = 'hunter2';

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
  ...[
    'loss(x, reduction="mean") + compile(f, mode="reduce-overhead")(x[..., ::2] // 2, "")',
    'for i in range(3): y = not x and {k: 1e-3 for k in z}',
  ].map((line): [string, string] => [line, line]),
];

export const PATHS = [
  `/home/${SECRET}/a.cu`,
  `/home/John ${SECRET}/my ${SECRET} (old), ${SECRET}/${SECRET} a.cu`,
  `C:\\Program Files (x86)\\${SECRET} ${SECRET}\\a.cu`,
  `${SECRET} ${SECRET}/a.cu`,
  `https://me:${SECRET}@acme.example/a.cu?token=${SECRET}`,
];
