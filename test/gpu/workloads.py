"""Real mistakes in timing, for the probe to notice, and healthy calls, for it to leave alone."""

import gc
import itertools
import sys
import time

import torch


def matrices(size=8192):
    return torch.rand(size, size).cuda() - 0.5, torch.rand(size, size).cuda() - 0.5


def matmul(size=8192):
    a, b = matrices(size)
    return lambda: a @ b


def hidden_sync():
    a, b = matrices()
    return lambda: (a @ b).sum().item()


def side_stream():
    a, b = matrices()
    stream = torch.cuda.Stream()

    def call():
        with torch.cuda.stream(stream):
            return a @ b

    return call


def short_side_stream():
    """Some 0.2 ms of work escapes the events, after a long kernel that does not."""
    a, b = matrices(4096)
    stream = torch.cuda.Stream()

    def call():
        product = a @ b
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            torch.cuda._sleep(400_000)
        return product

    return call


def race():
    """Right when every call is followed by a sync, and wrong in a batch."""
    shared, result = torch.zeros(1024).cuda(), torch.zeros(1024).cuda()
    stream = torch.cuda.Stream()

    def call():
        shared.add_(1)
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            torch.cuda._sleep(2_000_000)
            result.copy_(shared)
            shared.zero_()
        return result

    return call


def launches(size):
    values = torch.rand(size).cuda()

    def call():
        for _ in range(5000):
            values.neg_()
        return values

    return call


def atomics():
    """Adds in another order every time."""
    values, places = torch.rand(2**24).cuda(), torch.randint(64, (2**24,)).cuda()
    return lambda: torch.zeros(64, device="cuda").index_add_(0, places, values)


def resnet50(size=1):
    import torchvision

    model = torchvision.models.resnet50().cuda().eval()
    images = torch.rand(size, 3, 224, 224).cuda()

    def call():
        with torch.no_grad():
            return model(images)

    call.items = size
    return call


def tiny_add():
    values = torch.rand(1024).cuda()
    return lambda: values + 1


def joined_stream():
    """Two products side by side, with the streams joined as they should be."""
    a, b = matrices(2048)
    stream = torch.cuda.Stream()

    def call():
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            aside = b @ a
        product = a @ b
        torch.cuda.current_stream().wait_stream(stream)
        return product, aside

    return call


def half_joined_stream():
    """The events cover the work, but it does not wait for anything queued ahead of them."""
    a, b = matrices(2048)
    stream = torch.cuda.Stream()

    def call():
        with torch.cuda.stream(stream):
            product = a @ b
        torch.cuda.current_stream().wait_stream(stream)
        return product

    return call


def pinned_upload():
    batch, on_gpu = torch.rand(64, 1024, 1024).pin_memory(), torch.empty(64, 1024, 1024).cuda()
    return lambda: on_gpu.copy_(batch, non_blocking=True)


def upload_then_run():
    # The product is narrow, so that it is no second cause on a host that copies fast.
    batch, weights = torch.rand(8192, 4096), torch.rand(4096, 1024).cuda()
    return lambda: batch.cuda() @ weights


def explicit_sync():
    a, b = matrices(4096)

    def call():
        product = a @ b
        torch.cuda.synchronize()
        return product @ b

    return call


def empties_cache():
    a, b = matrices(4096)

    def call():
        total = (a @ b).sum()
        torch.cuda.empty_cache()
        return total

    return call


def decoding():
    """A small recurrent decoder that reads each token back."""
    cell, head = torch.nn.GRUCell(512, 512).cuda().eval(), torch.nn.Linear(512, 8000).cuda().eval()
    embedding = torch.rand(8000, 512).cuda()

    @torch.no_grad()
    def call():
        state, tokens = None, [0]
        for _ in range(32):
            state = cell(embedding[tokens[-1]], state)
            tokens.append(head(state).argmax().item())
        return tokens

    return call


def masked_scores():
    scores = torch.rand(8192, 8192).cuda()
    future = torch.ones(8192, 8192, dtype=torch.bool).triu(1).cuda()
    return lambda: scores.masked_fill(future, float("-inf"))


def compiled():
    values = torch.rand(8192, 8192).cuda()
    function = torch.compile(lambda x: (x.sin() + x.cos()).softmax(-1))
    return lambda: function(values)


def with_hook():
    """Sorts in place, so the hook shuffles the values back."""
    original = torch.rand(2**22).cuda()
    values = original.clone()

    def call():
        return values.copy_(values.sort().values)

    call.before_each_run = lambda: values.copy_(original)
    return call


def fp4():
    """Returns other bits each time, in a type with no arithmetic."""
    return lambda: torch.randint(255, (4096, 4096), dtype=torch.uint8, device="cuda").view(
        torch.float4_e2m1fn_x2
    )


def crowd():
    values = torch.rand(1024).cuda()

    def call():
        for _ in range(100_000):
            values.neg_()

    return call


def half_matmul():
    a, b = torch.randn(2, 8192, 8192, dtype=torch.bfloat16, device="cuda")
    return lambda: a @ b


def stack(layers=50):
    a, b = (each.bfloat16() for each in matrices(3072))

    def call():
        for _ in range(layers):
            product = a @ b
        return product

    return call


def longer_stack():
    """Does 2% more work for the same result."""
    return stack(51)


def tf32_matmul():
    torch.backends.cuda.matmul.allow_tf32 = True
    return matmul()


def host_work_first():
    product = matmul()

    def call():
        time.sleep(0.03)
        return product()

    return call


def on_the_cpu():
    a = torch.rand(1024, 1024)
    return lambda: a @ a


def collects_garbage():
    product, calls, objects = half_matmul(), itertools.count(1), [[] for _ in range(200_000)]

    def call():
        if next(calls) % 10 == 0:
            gc.collect()
        return product(), len(objects)

    return call


def autograd_left_on():
    import torchvision

    model, images = torchvision.models.resnet18().cuda().eval(), torch.rand(256, 3, 224, 224).cuda()
    return lambda: model(images)


def scaled_training():
    model = torch.nn.Sequential(*(torch.nn.Linear(4096, 4096) for _ in range(4))).cuda()
    batch, scaler = torch.rand(8192, 4096).cuda(), torch.amp.GradScaler()
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)

    def step():
        optimizer.zero_grad()
        with torch.autocast("cuda"):
            loss = model(batch).float().mean()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        return loss

    return step


def neighbour():
    """Keeps the GPU busy from another process, until it is killed."""
    call = matmul(4096)
    call()
    print("busy", file=sys.stderr, flush=True)
    while True:
        call()
        torch.cuda.synchronize()


def hog():
    """Leaves 2 GiB of the GPU's memory free, until it is killed."""
    taken = torch.empty(torch.cuda.mem_get_info()[0] - 2**31, dtype=torch.uint8, device="cuda")
    print("busy with", taken.numel(), file=sys.stderr, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    {"neighbour": neighbour, "hog": hog}[sys.argv[1]]()


def one_of_each():
    """Each operator launches one kernel, on tensors far larger than the cache."""
    x, y = torch.randn(2, 16384, 8192, device="cuda")
    tall, small = (
        torch.randn(2**21, 128, device="cuda").bfloat16(),
        torch.randn(128, 128, device="cuda").bfloat16(),
    )
    functional = torch.nn.functional
    return lambda: [
        (x + y)[0, 0],
        functional.gelu(x)[0, 0],
        x.half()[0, 0],
        x.sum(1)[0],
        x.softmax(1)[0, 0],
        functional.layer_norm(x, [8192])[0, 0],
        (tall @ small)[0, 0],
    ]


def jitted_anew():
    import jax

    x = jax.numpy.ones((1024, 1024))
    return lambda: jax.jit(lambda it: jax.numpy.tanh(it @ it))(x).block_until_ready()


def autotuned_anew():
    global tl  # Triton looks for a kernel's names among the globals.
    import triton
    import triton.language as tl

    @triton.autotune([triton.Config({"BLOCK": it}) for it in (256, 1024)], key=["n"])
    @triton.jit
    def halve(source, target, n, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(target + at, tl.load(source + at, mask=at < n) / 2, mask=at < n)

    source, target = torch.rand(2, 2**22, device="cuda")
    calls = itertools.count()

    def call():
        n = 2**21 + 16 * (next(calls) // 8)
        halve[lambda meta: (triton.cdiv(n, meta["BLOCK"]),)](source, target, n)

    return call
