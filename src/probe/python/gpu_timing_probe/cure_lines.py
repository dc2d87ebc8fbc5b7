"""Builds the longer cures' lines. This very text is run in a trial, and printed for the user to paste.

The text must be right in a real program, where inputs change and results are kept. It must not define a name
that such a program is likely to use. Its own comments carry the warnings for the user.
"""

from __future__ import annotations

from .patient import Patient

AUTOCAST_HELPER = """\
def in_{name}(f):  # Rounds inside, and returns fp32 as before.
    @functools.wraps(f)
    def rounded(*args, **kwargs):
        # The cache would keep old weights after an update.
        with torch.autocast("cuda", torch.{dtype}, cache_enabled=False):
            result = f(*args, **kwargs)
        widen = lambda y: y.float() if y.dtype == torch.{dtype} else y
        return torch.utils._pytree.tree_map_only(torch.Tensor, widen, result)
    return rounded"""

CLONING_HELPER = """\
def with_cloned_result(f):  # A replay overwrites the last result.
    @functools.wraps(f)
    def cloning(*args, **kwargs):
        result = f(*args, **kwargs)
        return torch.utils._pytree.tree_map_only(torch.Tensor, torch.clone, result)
    return cloning"""

GRAPH_HELPER = """\
def as_cuda_graph(forward):
    graphs = {}
    @torch.no_grad()  # Inference only. A replay runs no Python.
    def replay(model, *inputs):
        key = model, model.training, *((x.shape, x.dtype) for x in inputs)
        if key not in graphs:
            static = [x.clone() for x in inputs]
            forward(model, *static)
            torch.clear_autocast_cache()
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                graphs[key] = graph, static, forward(model, *static)
        graph, static, result = graphs[key]
        for old, new in zip(static, inputs):
            old.copy_(new)
        graph.replay()
        return result.clone()
    return replay"""


def on_each_model(line: str, it: Patient) -> list[str]:
    if it.has("several-models"):
        return ["for each_model in models:  # Your networks.", "    " + line.replace("model", "each_model")]
    return [line]


def on_forward(wrapper: str, it: Patient) -> list[str]:
    """Binds the wrapped forward as a method, so that a deep copy of the model runs on its own weights."""
    as_method = f"{wrapper % 'model.forward.__func__'}.__get__(model)"
    wrapped = wrapper % "model.forward" if it.has("wrapped-forward") else as_method
    return on_each_model(f"model.forward = {wrapped}", it)


def around(wrapper: str, it: Patient) -> list[str]:
    """In training, only the forward pass is wrapped.

    Autocast must not reach the backward pass, and a compiled optimizer compiles anew for each learning rate.
    """
    return on_forward(wrapper, it) if it.trains else [f"call = {wrapper % 'call'}"]


def autocast_lines(name: str, dtype: str, it: Patient) -> list[str]:
    return [*AUTOCAST_HELPER.format(name=name, dtype=dtype).splitlines(), *around(f"in_{name}(%s)", it)]


# Without fallback_random the compiler draws other random numbers, and the outputs cannot be compared.
def compile_lines(it: Patient) -> list[str]:
    options = ', options={"fallback_random": True}' if it.has("draws") else ""
    return around(f"torch.compile(%s{options})", it)


def replaying_lines(arguments: str, it: Patient) -> list[str]:
    return [*CLONING_HELPER.splitlines(), *around(f"with_cloned_result(torch.compile(%s, {arguments}))", it)]


def reduce_overhead_lines(it: Patient) -> list[str]:
    seeded = 'options={"triton.cudagraphs": True, "fallback_random": True}'
    return replaying_lines(seeded if it.has("draws") else 'mode="reduce-overhead"', it)


def graph_lines(it: Patient) -> list[str]:
    """A hand-made graph needs its inputs as the arguments of one forward. Otherwise Dynamo finds them."""
    if it.has("one-forward"):
        return [*GRAPH_HELPER.splitlines(), *on_forward("as_cuda_graph(%s)", it)]
    return replaying_lines('backend="cudagraphs"', it)
