"""Everyday workloads after public threads: `measure --workload everyday_workloads.py:NAME`.

The verdicts are model-labelled, and were written before any recording and without sight of the analysis.
NAME_fixed applies the thread's fix. Sizes aim at 2 to 40 ms on an H100.
"""

DEV = "cuda"


def _edge_messages(select):
    import torch

    table = torch.randn(16, 128, device=DEV, requires_grad=True)
    kinds = torch.randint(16, (262144,), device=DEV)
    features = torch.randn(262144, 128, device=DEV)

    def call():
        table.grad = None
        gates = table.index_select(0, kinds) if select else table[kinds]
        (gates * features).mean().backward()
        return table.grad

    return call


def repeated_indices():
    """pytorch/pytorch 41162 and dmlc/dgl 3729.

    Right verdict: the backward pass of table[kinds] takes most of the time, because its kernel adds
    up each index's duplicates one after another. Use index_select.
    """
    return _edge_messages(False)


def repeated_indices_fixed():
    """dgl 3729, index_select. Right verdict: several times faster, with a close gradient."""
    return _edge_messages(True)


def _sampling(top_first):
    import torch

    head = torch.randn(131072, 2048, device=DEV, dtype=torch.bfloat16) * 0.05
    hidden = torch.randn(512, 2048, device=DEV, dtype=torch.bfloat16)

    def call():
        logits = (hidden @ head.T).float()
        if top_first:
            scores, words = logits.topk(50)
        else:
            scores, words = logits.sort(descending=True)
        chances = scores[:, :50].softmax(-1)
        chances = chances.masked_fill(chances.cumsum(-1) - chances > 0.9, 0)
        race = chances / torch.empty_like(chances).exponential_()
        return words.gather(1, race.argmax(-1, keepdim=True))

    return call


def sorted_vocabulary():
    """vllm-project/vllm PR 32234 (also InternLM/lmdeploy PR 1853).

    Right verdict: the sampler's sort of all 131,072 logits takes most of the time, far more than the
    product that makes them, and only 50 are used. Use topk.
    """
    return _sampling(False)


def sorted_vocabulary_fixed():
    """vllm PR 32234, topk. Right verdict: several times faster. Tied logits may swap tokens."""
    return _sampling(True)


def _nearest_patches(use_cdist):
    import torch

    patches = torch.randn(784, 384, device=DEV)
    bank = torch.randn(4096, 384, device=DEV)

    def call():
        if use_cdist:
            return torch.cdist(patches, bank).amin(1)
        return (patches[:, None] - bank[None]).pow(2).sum(2).sqrt().amin(1)

    return call


def broadcast_distances():
    """dhkdnduq/PatchCore_anomaly_detection 8 (also pytorch/pytorch PR 25799).

    Right verdict: subtraction, power and sum pass two broadcast temporaries of 4.6 GiB each through
    memory. Use torch.cdist, which is a matrix product. Fusing the passes is half right.
    """
    return _nearest_patches(False)


def broadcast_distances_fixed():
    """PatchCore_anomaly_detection 8, cdist. Right verdict: ten times as fast or more, in little memory."""
    return _nearest_patches(True)


def _blur(separable):
    import torch
    import torch.nn.functional as F

    images = torch.rand(4, 3, 1024, 1024, device=DEV)
    bell = (-torch.linspace(-4, 4, 33, device=DEV).square() / 2).softmax(0)
    across = bell.view(1, 1, 1, 33).repeat(3, 1, 1, 1)
    down = bell.view(1, 1, 33, 1).repeat(3, 1, 1, 1)
    window = down * across

    def call():
        padded = F.pad(images, (16, 16, 16, 16), mode="reflect")
        if separable:
            return F.conv2d(F.conv2d(padded, across, groups=3), down, groups=3)
        return F.conv2d(padded, window, groups=3)

    return call


def square_blur():
    """open-edge-platform/anomalib 3780 (also pytorch/vision 7413, kornia/kornia PR 2383).

    Right verdict: one depthwise convolution with a 33 by 33 window takes nearly all the time. Apply the
    Gaussian as two 1D passes. Naming the convolution is half right; TF32 or bf16 is not the cure.
    """
    return _blur(False)


def square_blur_fixed():
    """anomalib 3780, two 1D passes. Right verdict: several times faster, with a close output."""
    return _blur(True)


def _adapted_layers(merge):
    import torch
    from torch import nn

    class Adapted(nn.Module):
        def __init__(self):
            super().__init__()
            self.base = nn.Linear(1536, 1536, bias=False, device=DEV, dtype=torch.bfloat16)
            self.lora_a = nn.Linear(1536, 16, bias=False, device=DEV, dtype=torch.bfloat16)
            self.lora_b = nn.Linear(16, 1536, bias=False, device=DEV, dtype=torch.bfloat16)
            nn.init.kaiming_normal_(self.base.weight)

        def forward(self, x):
            return self.base(x) + self.lora_b(self.lora_a(x)) * 2.0

        @torch.no_grad()
        def merged(self):
            self.base.weight += self.lora_b.weight @ self.lora_a.weight * 2.0
            return self.base

    net = nn.Sequential()
    for _ in range(16):
        layer = Adapted()
        net.extend([layer.merged() if merge else layer, nn.GELU()])
    tokens = torch.randn(32768, 1536, device=DEV, dtype=torch.bfloat16)

    def call():
        with torch.no_grad():
            return net(tokens)

    return call


def unmerged_lora():
    """huggingface/peft 957 and 217 (also roboflow/inference PR 885).

    Right verdict: the adapters' thin products, scaling and addition take a third to a half of the time
    for 2% of the arithmetic. Merge them into the weights. Fusing the passes is half right.
    """
    return _adapted_layers(False)


def unmerged_lora_fixed():
    """peft 957, merged weights. Right verdict: 1.5 to 2 times as fast, with a close output."""
    return _adapted_layers(True)


def _grouped_attention(built_in):
    import torch
    import torch.nn.functional as F

    caches = torch.randn(8, 2, 16, 8, 4096, 128, device=DEV, dtype=torch.bfloat16)
    query = torch.randn(16, 32, 1, 128, device=DEV, dtype=torch.bfloat16)

    def repeat_kv(heads):
        return heads[:, :, None].expand(-1, -1, 4, -1, -1).flatten(1, 2)

    def call():
        x = query
        for keys, values in caches:
            if built_in:
                x = x + F.scaled_dot_product_attention(x, keys, values, enable_gqa=True)
            else:
                x = x + F.scaled_dot_product_attention(x, repeat_kv(keys), repeat_kv(values))
        return x

    return call


def repeated_kv():
    """karpathy/nanochat PR 127 (meta-llama/llama 384 explains the copy).

    Right verdict: repeat_kv copies the whole cache four times over for one new token, which takes
    longer than the attention, already fused, does. Pass enable_gqa=True and drop the copies.
    """
    return _grouped_attention(False)


def repeated_kv_fixed():
    """nanochat PR 127, enable_gqa=True. Right verdict: several times faster, with no copies."""
    return _grouped_attention(True)


def _recurrence(unbind):
    import torch

    inputs = torch.randn(32, 512, 4096, device=DEV)
    gain = torch.ones(4096, device=DEV, requires_grad=True)

    def call():
        gain.grad = None
        drive = inputs * gain
        steps = drive.unbind(0) if unbind else drive
        state = torch.zeros_like(inputs[0])
        for t in range(len(inputs)):
            state = torch.tanh(state + steps[t])
        state.square().mean().backward()
        return gain.grad

    return call


def sliced_timesteps():
    """pytorch/pytorch 427 and PR 8587 (1788 and 9701 explain the cause).

    Right verdict: for each steps[t], backward fills a gradient as large as the whole sequence with
    zeros and adds it up, which takes most of the time. Call unbind once, before the loop.
    """
    return _recurrence(False)


def sliced_timesteps_fixed():
    """pytorch 427, unbind. Right verdict: several times faster, with the same gradient."""
    return _recurrence(True)


def healthy_decode():
    """meta-pytorch/gpt-fast 27: one token at a time seemed slow, and was near the memory's limit.

    Right verdict: healthy. The products read 8.5 GB of bf16 weights once, near the memory's full speed,
    so their low FLOP rate is no fault. A larger batch or quantization is a fair remark, not an alarm.
    """
    import torch
    import torch.nn.functional as F

    def weight(rows, columns):
        return torch.empty(rows, columns, device=DEV, dtype=torch.bfloat16).normal_(std=columns**-0.5)

    layers = [(weight(57344, 8192), weight(8192, 28672)) for _ in range(6)]
    token = torch.randn(1, 8192, device=DEV, dtype=torch.bfloat16)

    def call():
        x = token
        for up, down in layers:
            gate, value = F.linear(F.rms_norm(x, (8192,)), up).chunk(2, -1)
            x = x + F.linear(F.silu(gate) * value, down)
        return x

    return call


def healthy_training():
    """unslothai/unsloth 1230: a busy GPU that used only half of its memory bandwidth in fine-tuning.

    Right verdict: healthy. Large bf16 products set the pace, attention and AdamW are fused, and
    nothing waits, so the unused bandwidth is no waste.
    """
    import torch
    import torch.nn.functional as F
    from torch import nn

    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            on_card = {"device": DEV, "dtype": torch.bfloat16}
            self.norms = nn.ModuleList(nn.RMSNorm(4096, **on_card) for _ in range(2))
            self.qkv = nn.ModuleList(nn.Linear(4096, 4096, bias=False, **on_card) for _ in range(3))
            self.out = nn.Linear(4096, 4096, bias=False, **on_card)
            self.up = nn.Linear(4096, 16384, bias=False, **on_card)
            self.down = nn.Linear(16384, 4096, bias=False, **on_card)

        def forward(self, x):
            normed = self.norms[0](x)
            q, k, v = (part(normed).unflatten(-1, (-1, 128)).transpose(1, 2) for part in self.qkv)
            mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
            x = x + self.out(mixed.transpose(1, 2).flatten(2))
            return x + self.down(F.gelu(self.up(self.norms[1](x))))

    net = nn.Sequential(Block(), Block())
    optimizer = torch.optim.AdamW(net.parameters(), lr=1e-6, fused=True)
    states, targets = torch.randn(2, 6, 1024, 4096, device=DEV, dtype=torch.bfloat16)

    def call():
        optimizer.zero_grad()
        loss = F.mse_loss(net(states), targets)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return call


def healthy_reranker():
    """prabhuomkar/pytorch-cpp 94 and pytorch/pytorch 72511: the copy of the logits seemed to be slow.

    Right verdict: healthy. The one .cpu() at the end only waits for large fp16 products, and the
    caller needs its few scores, so neither the wait nor the one-column head deserves an alarm.
    """
    import torch
    from torch import nn

    on_card = {"device": DEV, "dtype": torch.float16}
    layers = [
        nn.TransformerEncoderLayer(4096, 32, 16384, dropout=0.0, batch_first=True, **on_card)
        for _ in range(3)
    ]
    encoder = nn.Sequential(*layers).eval()
    head = nn.Linear(4096, 1, **on_card)
    pairs = torch.randn(32, 256, 4096, **on_card)

    def call():
        with torch.no_grad():
            return head(encoder(pairs)[:, 0]).cpu()

    return call
