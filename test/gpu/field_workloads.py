"""Workloads after public threads on slow PyTorch code: `measure --workload field_workloads.py:NAME`.

Each docstring gives the right cause and cure. They are model-labelled, and were written before any recording.
"""

import copy
import itertools
import random

import torch
import torch.nn.functional as F
import torchvision
from torch import nn


def spectrogram_features():
    """After pytorch/pytorch 8291, on NumPy's float64 getting into tensors.

    Cause: `slow-op`, `fp64`. NumPy's window is float64, so the frames, the FFT and the product are too.
    Cure: make the window and the filters float32.
    """
    import numpy

    window = torch.from_numpy(numpy.hanning(1024)).cuda()
    filters = torch.from_numpy(numpy.random.rand(513, 128)).cuda()
    audio = torch.randn(128, 320_000, device="cuda")

    def features():
        frames = audio.unfold(1, 1024, 256) * window
        power = torch.fft.rfft(frames).abs().square()
        return (power @ filters).log1p()[:, -1]

    return features


def autocast_decoder():
    """After sgl-project/sglang-omni PR 2262 and huggingface/diffusers PR 511.

    Cause: `slow-op`, `casts`. Autocast converts the fp32 weights in every call, for a batch of a few rows.
    Cure: convert the model to bf16 once.
    """
    model = nn.Sequential(
        *(nn.Sequential(nn.Linear(8192, 8192, device="cuda"), nn.GELU()) for _ in range(16))
    )
    rows = torch.randn(8, 8192, device="cuda")

    def decode():
        with torch.inference_mode(), torch.autocast("cuda", torch.bfloat16):
            return model(rows)

    return decode


def swiglu_block():
    """After stas00/ml-engineering 45 and LTH14/JiT 73.

    Cause: `slow-op`, `unaligned`. 8/3 of 2048 is 5461, which is no multiple of 8, so all products are slow.
    Cure: round the hidden size to 5504.
    """
    width, hidden = 2048, 2048 * 8 // 3
    sizes = [(width, hidden), (width, hidden), (hidden, width)]
    gate, up, down = layers = nn.ModuleList(nn.Linear(*it, bias=False) for it in sizes).cuda().bfloat16()
    tokens = torch.randn(8, 1024, width, device="cuda").bfloat16()

    def step():
        layers.zero_grad()
        loss = down(F.silu(gate(tokens)) * up(tokens)).mean()
        loss.backward()
        return loss.detach()

    return step


def attention_with_weights():
    """After pytorch/pytorch 100347 and lyuwenyu/RT-DETR PR 680.

    Cause: `slow-op`, `unfused-attention`. need_weights is on by default, so the whole score matrix is made.
    Cure: need_weights=False, which uses scaled_dot_product_attention.
    """
    attention = nn.MultiheadAttention(512, 8).cuda().half().eval()
    pixels, positions = torch.randn(2, 3600, 8, 512, device="cuda").half()

    @torch.no_grad()
    def encode():
        query = pixels + positions
        return attention(query, query, pixels)[0]

    return encode


def growing_sequence():
    """After Dao-AILab/quack 150 and pytorch/pytorch 190631.

    Cause: `slow-tail` and `compiling`, by Dynamo. With dynamic=False, each new length compiles again.
    Cure: dynamic=True, or pad to a few lengths.
    """
    torch._dynamo.config.cache_size_limit = 1000
    normalize = torch.compile(lambda x: F.gelu(x) * x.square().mean(-1, keepdim=True).rsqrt(), dynamic=False)
    states, calls = torch.randn(20_000, 4096, device="cuda"), itertools.count()
    return lambda: normalize(states[: 16_000 + next(calls) // 16])[-1]


def photos_of_any_size():
    """After pytorch/pytorch 2759 and pytorch/vision PR 5985.

    Cause: `compiling`, by cuDNN. With cudnn.benchmark on, it tries its algorithms for each new size of image.
    Cure: switch cudnn.benchmark off, or pad to a few sizes.
    """
    torch.backends.cudnn.benchmark = True
    model = torchvision.models.resnet18().cuda().eval()
    canvas = torch.randn(2, 3, 700, 700, device="cuda")

    @torch.no_grad()
    def classify():
        height, width = random.randrange(300, 700), random.randrange(300, 700)
        return model(canvas[..., :height, :width].contiguous())

    return classify


class DistortedScans(torch.utils.data.Dataset):
    def __len__(self):
        return 1_000_000

    def __getitem__(self, index):
        return torchvision.transforms.ElasticTransform(sigma=2.0)(torch.rand(3, 128, 128)), index % 10


def two_workers():
    """After Lightning-AI/pytorch-lightning 1216 and gidariss/wDAE_GNN_FewShot 17.

    Cause: the GPU idles while the line with next() waits for a DataLoader's two workers.
    Cure: more workers, or a cheaper augmentation. Neither a CUDA graph nor a faster model would help.
    """
    batches = iter(
        torch.utils.data.DataLoader(DistortedScans(), 16, num_workers=2, multiprocessing_context="fork")
    )
    model = torchvision.models.resnet18(num_classes=10).cuda()
    optimizer = torch.optim.SGD(model.parameters(), 1e-3)

    def step():
        images, labels = next(batches)
        optimizer.zero_grad()
        F.cross_entropy(model(images.cuda()), labels.cuda()).backward()
        optimizer.step()

    return step


def moving_average():
    """After ultralytics/ultralytics PR 25315 and pytorch/pytorch 71683.

    Cause: the GPU idles between some 900 tiny launches, nearly all from the one line in the loop.
    Cure: torch._foreach_lerp_ over all the parameters, or a CUDA graph.
    """
    student = torchvision.models.resnet152().cuda()
    pairs = list(zip(copy.deepcopy(student).parameters(), student.parameters()))

    @torch.no_grad()
    def update():
        for average, current in pairs:
            average.mul_(0.999).add_(current, alpha=0.001)

    return update


def mask_on_the_cpu():
    """After facebookresearch/metaseq 285 and huggingface/transformers 31294.

    Cause: the GPU idles while the CPU builds the same mask in every call, at the line with triu().
    Cure: build it once, or on the GPU. A CUDA graph would only hide that work.
    """
    query, key, value = torch.randn(3, 2, 16, 4096, 64, device="cuda").half()

    def attend():
        future = torch.full((4096, 4096), -1e4).triu(1).half()
        return F.scaled_dot_product_attention(query, key, value, future.cuda())[:, :, -1]

    return attend


def gradient_norms():
    """After huggingface/finetrainers 41 and openvdb/fvdb-reality-capture PR 144, on logging in the step.

    Cause: `hidden-sync`. One line reads back the norm of each gradient, which makes some 300 short waits.
    Cure: stack the norms on the GPU, and read them once.
    """
    layers = (nn.Sequential(nn.Linear(1024, 1024), nn.LayerNorm(1024)) for _ in range(75))
    model = nn.Sequential(*layers).cuda().bfloat16()
    tokens = torch.randn(8192, 1024, device="cuda").bfloat16()

    def step():
        model.zero_grad()
        model(tokens).square().mean().backward()
        return sum(it.grad.norm().item() ** 2 for it in model.parameters()) ** 0.5

    return step


def healthy_encoder():
    """What pytorch/pytorch 99878 wanted to be sure of: fused attention, in bf16, with round sizes.

    Cause: none. The GPU sets the pace, and there must be no alarm.
    """
    layer = nn.TransformerEncoderLayer(1024, 16, 4096, dropout=0.0, batch_first=True, norm_first=True)
    model = nn.Sequential(*(copy.deepcopy(layer) for _ in range(4))).cuda().bfloat16()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)
    tokens, targets = torch.randn(2, 32, 1024, 1024, device="cuda").bfloat16()

    def step():
        optimizer.zero_grad()
        loss = F.mse_loss(model(tokens), targets)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def healthy_convnet():
    """The case of open-mmlab/mmdetection 725: cudnn.benchmark with one size. Autocast feeds large products.

    Cause: none. The GPU sets the pace, and there must be no alarm, though the head has 1,001 classes.
    """
    torch.backends.cudnn.benchmark = True
    features = torchvision.models.vgg16().features
    model = nn.Sequential(features, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1001))
    model = model.cuda().eval().to(memory_format=torch.channels_last)
    images = torch.randn(128, 3, 224, 224, device="cuda").to(memory_format=torch.channels_last)

    def classify():
        with torch.no_grad(), torch.autocast("cuda"):
            return model(images)

    return classify
