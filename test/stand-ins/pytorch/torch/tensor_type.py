import array
import math
import operator
import statistics

from . import gpu

MAX_ELEMENTS = 10**7


def elementwise(function):
    def method(self, other):
        if isinstance(other, Tensor):
            return self.map(function, other)
        return self.map(lambda it: function(it, other))

    return method


def power(base, exponent):
    return base**exponent if base < 1 or exponent < 100 else math.inf


def divided(above, below):
    return above / below if below else above * math.inf


class Tensor:
    grad, grad_fn, is_cuda, is_sparse, requires_grad = None, None, True, False, False
    # A real tensor keeps its values out of its attributes.
    __dict__ = property(lambda _: {})

    __add__, __sub__, __mul__, __eq__, __lt__, __le__, __gt__ = map(
        elementwise,
        (operator.add, operator.sub, operator.mul, operator.eq, operator.lt, operator.le, operator.gt),
    )
    __truediv__, __pow__, __and__, maximum = map(elementwise, (divided, power, min, max))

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
        return "float" in self.dtype

    def is_complex(self):
        return False

    def unchanged(self, *_):
        return self

    detach = double = unchanged

    def to(self, dtype):
        bits = {"torch.bfloat16": 8, "torch.float16": 11, "torch.float32": 24, "torch.float64": 53}[dtype]
        pairs = map(math.frexp, self.values)
        return Tensor(
            self.shape, [math.ldexp(round(it * 2**bits), power - bits) for it, power in pairs], self.dtype
        )

    def round(self):
        return self.map(round)

    def clamp(self, max):
        return self.map(lambda it: min(it, max))

    def clone(self):
        return self.map(float)

    def reshape(self, shape):
        rest = self.numel() // -math.prod(shape) if -1 in shape else None
        return Tensor([rest if it == -1 else it for it in shape], self.values, self.dtype)

    def flatten(self):
        return self.reshape([-1])

    def nan_to_num(self, nan, above, below):
        return self.map(lambda it: nan if it != it else {math.inf: above, -math.inf: below}.get(it, it))

    def __invert__(self):
        return self == 0

    def log2(self):
        return self.map(lambda it: math.log2(it) if it else -math.inf)

    def histc(self, bins, low, high):
        assert bins == high - low
        counts = [0] * bins
        for it in filter(math.isfinite, self.values):
            counts[math.floor(it) - low] += 1
        return Tensor([bins], counts)

    def reduced(self, function, axes):
        assert axes == (0, 2)
        _, middle, inner = self.shape
        slices = [[] for _ in range(middle)]
        for at, value in enumerate(self.values):
            slices[at // inner % middle].append(value)
        return Tensor([middle], map(function, slices), self.dtype)

    def amax(self, axes):
        return self.reduced(max, axes)

    def amin(self, axes):
        return self.reduced(min, axes)

    def sum(self, axes=None):
        return self.reduced(sum, axes) if axes else Tensor([], [sum(self.values)])

    def median(self):
        return Tensor([], [statistics.median_low(self.values)])

    def norm(self):
        return Tensor([], [math.hypot(*self.values)])

    def tolist(self):
        return self.values.tolist()

    def float(self):
        if self.dtype == "torch.float4":
            raise NotImplementedError("not implemented for Float4")
        return self

    def zero_(self):
        gpu.launch(0.5, name="fill")

    def isfinite(self):
        return self.map(math.isfinite)

    def all(self):
        return all(self.values)

    def copy_(self, other):
        self.values[:] = other.values
        return self

    def repeat(self, times):
        return Tensor([self.numel() * times], self.values * times)

    def __getitem__(self, part):
        is_mask = isinstance(part, Tensor)
        values = [it for it, kept in zip(self.values, part.values) if kept] if is_mask else self.values[part]
        return Tensor([len(values)], values, self.dtype)

    def view(self, shape):
        return Tensor(shape, self.values)

    def map(self, function, *others):
        return Tensor(self.shape, map(function, self.values, *(it.values for it in others)), self.dtype)

    def sub_(self, number):
        return self.copy_(self.map(lambda it: it - number))

    def mul_(self, number):
        return self.copy_(self.map(lambda it: it * number))

    def abs(self):
        return self.map(abs)

    def max(self):
        return Tensor([], [math.nan if any(map(math.isnan, self.values)) else max(self.values)], self.dtype)

    def min(self):
        return Tensor([], [min(self.values)], self.dtype)

    def item(self):
        return self.values[0]
