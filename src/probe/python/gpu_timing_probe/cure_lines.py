"""Builds the lines of Python that apply a cure.

This very text is run in a trial, and printed for the user to paste.

The text must be right in a real program, where inputs change and results are kept. It must not define a name
that such a program is likely to use, and it may use only the public interfaces of PyTorch.
"""

from __future__ import annotations

from textwrap import dedent

from .workload_facts import WorkloadFacts

# The cache of casts would keep old weights after an update.
AUTOCAST = 'torch.autocast("cuda", torch.{dtype}, cache_enabled=False)'
# cuDNN's recurrent layers return fp16 even under bf16.
WIDENED = "y.float() if torch.is_tensor(y) and y.dtype in (torch.bfloat16, torch.float16) else y"

WIDENING_HELPER = dedent(f"""\
    def to_fp32(y):
        if isinstance(y, dict):
            for key in y:
                y[key] = to_fp32(y[key])
        elif isinstance(y, (list, tuple)):
            y = getattr(y, "_make", type(y))([to_fp32(item) for item in y])
        return {WIDENED}""")

# A default argument keeps the old function, so the lines take no name and do no harm if they run twice.
ROUNDED_CALL = dedent(f"""\
    def call(*args, plain=call, **kwargs):
        with {AUTOCAST}:
            return %s""")

REPLAYED_CALL = dedent("""\
    def call(*args, replay=torch.compile(call, {arguments}), **kwargs):
        return {copied}  # The next replay overwrites its result.""")

# The wrapper keeps the forward's name and signature, by which pickle and transformers know it.
ROUNDED_FORWARD = dedent(f"""\
    def in_{{name}}(forward):
        @functools.wraps(forward)
        def rounded(*args, **kwargs):
            with {AUTOCAST}:
                y = forward(*args, **kwargs)
            return %s
        return rounded""")


def add_imports(lines: list[str]) -> list[str]:
    needed = [name for name in ("copy", "functools") if any(f"{name}." in line for line in lines)]
    return [*(f"import {name}" for name in needed), *lines]


def apply_to_each_model(line: str, facts: WorkloadFacts) -> list[str]:
    if facts.has("several-models"):
        return ["for each_model in models:  # Your networks.", "    " + line.replace("model", "each_model")]
    return [line]


def wrap_each_forward(wrapper: str, facts: WorkloadFacts) -> list[str]:
    """Binds the wrapped forward as a method, so that a deep copy of the model runs on its own weights."""
    as_method = f"{wrapper % 'model.forward.__func__'}.__get__(model)"
    wrapped = wrapper % "model.forward" if facts.has("wrapped-forward") else as_method
    return apply_to_each_model(f"model.forward = {wrapped}", facts)


def build_autocast_lines(name: str, dtype: str, facts: WorkloadFacts) -> list[str]:
    """The result is widened again, so that the code after it gets the type that it got before."""

    def fill(*templates: str) -> list[str]:
        return "\n".join(templates).format(name=name, dtype=dtype).splitlines()

    if facts.trains:  # Autocast must not reach the backward pass, so only the forward pass is wrapped.
        is_simple = facts.has("forwards-return-one-tensor")
        helpers = (
            [ROUNDED_FORWARD % WIDENED] if is_simple else [WIDENING_HELPER, ROUNDED_FORWARD % "to_fp32(y)"]
        )
        return [*fill(*helpers), *wrap_each_forward(f"in_{name}(%s)", facts)]
    if facts.lacks("returns-fp32"):
        return fill(f"call = {AUTOCAST}(call)")
    if facts.has("returns-one-tensor"):
        return fill(ROUNDED_CALL % "plain(*args, **kwargs).float()")
    return fill(WIDENING_HELPER, ROUNDED_CALL % "to_fp32(plain(*args, **kwargs))")


# Without fallback_random the compiler draws other random numbers, and the outputs cannot be compared.
def build_compile_lines(facts: WorkloadFacts) -> list[str]:
    options = ', options={"fallback_random": True}' if facts.has("draws") else ""
    # In training only the forward is compiled, since an optimizer would compile anew for each learning rate.
    return (
        wrap_each_forward(f"torch.compile(%s{options})", facts)
        if facts.trains
        else [f"call = torch.compile(call{options})"]
    )


def build_replay_lines(arguments: str, facts: WorkloadFacts) -> list[str]:
    copying = "%s.clone()" if facts.has("returns-one-tensor") else "copy.deepcopy(%s)"
    return REPLAYED_CALL.format(arguments=arguments, copied=copying % "replay(*args, **kwargs)").splitlines()


def build_reduce_overhead_lines(facts: WorkloadFacts) -> list[str]:
    seeded = 'options={"triton.cudagraphs": True, "fallback_random": True}'
    return build_replay_lines(seeded if facts.has("draws") else 'mode="reduce-overhead"', facts)


def build_graph_lines(facts: WorkloadFacts) -> list[str]:
    return build_replay_lines('backend="cudagraphs"', facts)
