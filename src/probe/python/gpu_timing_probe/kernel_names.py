"""Turns a kernel's symbol into a short name, such as "matmul" for "ampere_sgemm_128x64_nn".

A test checks that src/recording/kernel-names.ts gives the same names.
"""

from __future__ import annotations

import re

KERNEL_FAMILIES = [
    ("NCCL", r"^nccl"),
    ("attention", r"flash|fmha|attention|sdpa"),
    ("layout change", r"nchwtonhwc|nhwctonchw"),
    ("conv backward", r"dgrad|wgrad"),
    ("conv", r"fprop|convol|conv(?!ert)|winograd|_[a-z]\d*cudnn_"),
    ("matmul", r"gemm|gemv|nvjet|splitkreduce|matmul"),
    ("batch norm", r"\bbn_|batch_?norm"),
    ("layer norm", r"layer_?norm|gammabeta"),
    ("softmax", r"softmax"),
    ("pooling", r"pool"),
    ("foreach update", r"multi_tensor_apply"),
    ("ReLU or clamp", r"clamp"),
    ("concat", r"catarray"),
]
FILLER_WORDS = re.compile(
    "void|kernel|impl|cuda|cudafunctor|cudakernel|functor|gpu|elementwise|vectorized|unrolled|nocast|direct|"
    r"anonymous|namespace|[ab]?unary|binary|reduce|ops?|func|wrapper|t|on|self|other|triton|poi|red|per|tem|bool|"
    r"float|double|half|bfloat16|int|long|unsigned|char|true|false|ul|enable|if|type|\d+"
)


def simplify_kernel_name(symbol: str) -> str:
    if not symbol.startswith("triton_"):  # A Triton kernel's name lists all the operators that it fuses.
        for family, pattern in KERNEL_FAMILIES:
            if re.search(pattern, symbol.lower()):
                return family
    # Otherwise the name comes from the first identifier that is not a namespace and holds more than filler.
    for identifier in re.findall(r"\w+\b(?!::)", symbol, re.ASCII):
        words = re.sub(r"([a-z])([A-Z])", r"\1_\2", identifier).lower().split("_")
        meaningful = [word for word in words if word and not FILLER_WORDS.fullmatch(word)]
        if meaningful:
            return " ".join(meaningful[:4])[:40]
    return "kernel"
