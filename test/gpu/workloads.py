"""Real mistakes in timing, for the probe to notice."""

import sys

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


def resnet50(size):
    import torchvision

    model = torchvision.models.resnet50().cuda().eval()
    images = torch.rand(size, 3, 224, 224).cuda()

    def call():
        with torch.no_grad():
            return model(images)

    call.items = size
    return call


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
