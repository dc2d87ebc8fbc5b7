from .. import gpu


class TorchDispatchMode:
    def __enter__(self):
        gpu.state["dispatch"] = self

    def __exit__(self, *_):
        gpu.state["dispatch"] = None
