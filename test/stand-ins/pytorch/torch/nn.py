from . import gpu
from .tensor_type import Tensor

FORWARD_MS = 5


class Module:
    """Any layer: it takes time on the GPU, and returns its input."""

    def __init__(self, *_, **__):
        self.weights, self.training = [], True

    def parameters(self):
        return self.weights

    def modules(self):
        return [self, *(part for _, child in self.named_children() for part in child.modules())]

    def named_children(self):
        return [(name, it) for name, it in vars(self).items() if isinstance(it, Module)]

    def buffers(self):
        return []

    def eval(self):
        self.training = False
        return self

    def _call_impl(self, *inputs):
        return self.forward(*inputs)

    __call__ = _call_impl

    def forward(self, batch):
        assert not self.training and not gpu.state["grad"], "inference must run under eval() and no_grad()"
        gpu.launch(FORWARD_MS)
        return batch


class Linear(Module):
    def __init__(self, inputs, outputs, device):
        super().__init__()
        self.weights = [Tensor([outputs, inputs]), Tensor([outputs])]


class Sequential(Module):
    def __init__(self, *layers):
        super().__init__()
        self.weights = [weight for layer in layers for weight in layer.weights]


Conv2d = ReLU = AdaptiveAvgPool2d = Flatten = ModuleList = Module
