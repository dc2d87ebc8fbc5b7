import array
import math

MAX_ELEMENTS = 10**7


class Tensor:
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

    def unchanged(self, *_):
        return self

    detach = float = nan_to_num = unchanged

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
        return Tensor([], [max(self.values)])

    def item(self):
        return self.values[0]
