import array
import math

from . import gpu

MAX_ELEMENTS = 10**7


class Tensor:
    grad_fn, is_cuda, requires_grad = None, True, False

    def __init__(self, shape, values=None, dtype="torch.float32"):
        self.shape, self.dtype = tuple(shape), dtype
        if self.numel() > MAX_ELEMENTS:
            raise RuntimeError("CUDA out of memory. Tried to allocate too much.")
        code = "d" if dtype == "torch.float64" else "f"
        self.values = array.array(code, [0] * self.numel() if values is None else values)

    def numel(self):
        return math.prod(self.shape)

    def element_size(self):
        return self.values.itemsize

    def data_ptr(self):
        return self.values.buffer_info()[0]

    def is_floating_point(self):
        return True

    def is_complex(self):
        return False

    def unchanged(self, *_):
        return self

    detach = double = flatten = nan_to_num = unchanged

    def float(self):
        if self.dtype == "torch.float4":
            raise NotImplementedError("not implemented for Float4")
        return self

    def zero_(self):
        gpu.launch(0.5, name="fill")

    def isfinite(self):
        return self.map(math.isfinite)

    def __eq__(self, other):
        return self.map(lambda mine, theirs: mine == theirs, other)

    def all(self):
        return all(self.values)

    def copy_(self, other):
        self.values[:] = other.values
        return self

    def repeat(self, times):
        return Tensor([self.numel() * times], self.values * times)

    def __getitem__(self, part):
        return Tensor([len(self.values[part])], self.values[part])

    def view(self, shape):
        return Tensor(shape, self.values)

    def map(self, function, *others):
        return Tensor(self.shape, map(function, self.values, *(it.values for it in others)), self.dtype)

    def sub_(self, number):
        return self.copy_(self.map(lambda it: it - number))

    def mul_(self, number):
        return self.copy_(self.map(lambda it: it * number))

    def __sub__(self, other):
        return self.map(lambda mine, theirs: mine - theirs, other)

    def abs(self):
        return self.map(abs)

    def max(self):
        return Tensor([], [math.nan if any(map(math.isnan, self.values)) else max(self.values)])

    def min(self):
        return Tensor([], [min(self.values)])

    def item(self):
        return self.values[0]
