"""Eight slow workloads after public threads, each with its thread's fix, and two healthy ones.

All the code is written anew. WORKLOAD_SMALL=1 shrinks it. The threads:

box_detector: lufficc/SSD 8. speaker_encoder: CorentinJ/Real-Time-Voice-Cloning 44.
relation_gcn: qipeng/gcn-over-pruned-trees 11. atari_ppo: ray-project/ray 17371.
ranker_validation: Lightning-AI/torchmetrics 2287. speech_recognizer: NVIDIA-NeMo/Speech 6347.
translation_decoder: facebookresearch/fairseq 3796. image_denoiser: VainF/pytorch-msssim 1.
"""

import os
import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

DEV = os.environ.get("WORKLOAD_DEVICE", "cuda")
SMALL = os.environ.get("WORKLOAD_SMALL") == "1"


def _size(full, small):
    return small if SMALL else full


def _encoder(width, depth):
    layer = nn.TransformerEncoderLayer(width, width // 64, 4 * width, 0.0, batch_first=True)
    return nn.TransformerEncoder(layer, depth, enable_nested_tensor=False)


def box_detector():
    torch.manual_seed(0)
    batch = _size(32, 1)
    side = _size(300, 48)
    layers = []
    channels = 3
    for width, depth in [(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]:
        if layers:
            layers.append(nn.MaxPool2d(2, ceil_mode=True))
        for _ in range(depth):
            layers.append(nn.Conv2d(channels, width, 3, padding=1))
            layers.append(nn.ReLU(inplace=True))
            channels = width
    layers.append(nn.Conv2d(512, 1024, 3, padding=6, dilation=6))
    layers.append(nn.ReLU(inplace=True))
    layers.append(nn.Conv2d(1024, 1024, 1))
    layers.append(nn.ReLU(inplace=True))
    layers.append(nn.Conv2d(1024, 6 * 25, 3, padding=1))
    model = nn.Sequential(*layers).to(DEV)
    optimizer = torch.optim.SGD(model.parameters(), 1e-4, momentum=0.9)
    priors = batch * 6 * ((side + 15) // 16) ** 2
    images = torch.randn(batch, 3, side, side, device=DEV)
    labels = torch.randint(21, (priors,), device=DEV)
    offsets = torch.randn(priors, 4, device=DEV)

    def call():
        optimizer.zero_grad()
        maps = model(images)
        rows = maps.permute(0, 2, 3, 1).reshape(-1, 25)
        loss = F.cross_entropy(rows[:, 4:], labels) + F.smooth_l1_loss(rows[:, :4], offsets)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return call


def box_detector_fixed():
    step = box_detector()

    def call():
        before = torch.backends.cudnn.benchmark
        torch.backends.cudnn.benchmark = True
        loss = step()
        torch.backends.cudnn.benchmark = before
        return loss

    return call


def _similarity(embeds, centroids, own):
    speakers, utterances, _ = embeds.shape
    scores = embeds.new_zeros(speakers, utterances, speakers)
    for j in range(speakers):
        for k in range(speakers):
            centre = own[j] if j == k else centroids[k]
            scores[j, :, k] = (embeds[j] * centre).sum(-1)
    return scores


def _similarity_fixed(embeds, centroids, own):
    same = torch.eye(len(embeds), dtype=torch.bool, device=embeds.device)[:, None]
    return torch.where(same, (embeds * own).sum(-1, keepdim=True), embeds @ centroids.T)


def _speaker_step(similarity):
    torch.manual_seed(0)
    speakers = _size(20, 4)
    utterances = 10
    lstm = nn.LSTM(40, 256, 3, batch_first=True).to(DEV)
    linear = nn.Linear(256, 256).to(DEV)
    weights = [*lstm.parameters(), *linear.parameters()]
    optimizer = torch.optim.Adam(weights, 1e-4)
    mels = torch.randn(speakers * utterances, _size(80, 8), 40, device=DEV)
    target = torch.arange(speakers, device=DEV).repeat_interleave(utterances)

    def call():
        optimizer.zero_grad()
        _, (hidden, _) = lstm(mels)
        embeds = F.normalize(linear(hidden[-1]), dim=1).view(speakers, utterances, -1)
        total = embeds.sum(1, keepdim=True)
        centroids = F.normalize(total[:, 0], dim=-1)
        own = F.normalize(total - embeds, dim=-1)
        scores = similarity(embeds, centroids, own)
        loss = F.cross_entropy(10 * scores.flatten(0, 1) - 5, target)
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 3.0)
        optimizer.step()
        return loss.detach()

    return call


def speaker_encoder():
    return _speaker_step(_similarity)


def speaker_encoder_fixed():
    return _speaker_step(_similarity_fixed)


def _adjacency(heads, lengths):
    batch, longest = heads.shape
    matrix = np.zeros((batch, longest, longest), dtype=np.float32)
    for row in range(batch):
        for word in range(lengths[row]):
            head = int(heads[row, word])
            if head > 0:
                matrix[row, head - 1, word] = 1
                matrix[row, word, head - 1] = 1
    return torch.from_numpy(matrix).to(DEV)


def _adjacency_fixed(heads, lengths):
    return _adjacency(heads.cpu().numpy(), lengths)


def _relation_step(adjacency):
    torch.manual_seed(0)
    batch = _size(50, 4)
    longest = 64
    embedding = nn.Embedding(_size(20_000, 100), 320)
    convs = nn.ModuleList([nn.Linear(320, 256), nn.Linear(256, 256)])
    classifier = nn.Linear(256, 42)
    model = nn.ModuleList([embedding, convs, classifier]).to(DEV)
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    lengths = torch.randint(20, longest + 1, (batch,)).tolist()
    words = torch.randint(embedding.num_embeddings, (batch, longest), device=DEV)
    heads = (torch.rand(batch, longest) * torch.arange(longest)).ceil().long().to(DEV)
    relations = torch.randint(42, (batch,), device=DEV)

    def call():
        optimizer.zero_grad()
        graph = adjacency(heads, lengths)
        degree = graph.sum(2, keepdim=True)
        x = embedding(words)
        for conv in convs:
            x = F.relu(conv(graph @ x + x) / (degree + 1))
        pooled = x.masked_fill(degree == 0, -1e4).amax(1)
        loss = F.cross_entropy(classifier(pooled), relations)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return call


def relation_gcn():
    return _relation_step(_adjacency)


def relation_gcn_fixed():
    return _relation_step(_adjacency_fixed)


def _minibatches(rollout, size, epochs):
    for _ in range(epochs):
        for start in range(0, len(rollout["obs"]), size):
            part = {key: value[start : start + size] for key, value in rollout.items()}
            yield {key: torch.from_numpy(value).to(DEV) for key, value in part.items()}


def _minibatches_fixed(rollout, size, epochs):
    loaded = {key: torch.from_numpy(value).to(DEV) for key, value in rollout.items()}
    for _ in range(epochs):
        for start in range(0, len(rollout["obs"]), size):
            yield {key: value[start : start + size] for key, value in loaded.items()}


def _policy_update(minibatches):
    torch.manual_seed(0)
    steps = _size(1024, 8)
    model = nn.Sequential(
        nn.Conv2d(4, 32, 8, 4),
        nn.ReLU(),
        nn.Conv2d(32, 64, 4, 2),
        nn.ReLU(),
        nn.Conv2d(64, 64, 3),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(3136, 512),
        nn.ReLU(),
        nn.Linear(512, 5),
    ).to(DEV)
    optimizer = torch.optim.Adam(model.parameters(), 5e-5)
    rollout = {
        "obs": torch.rand(steps, 4, 84, 84).numpy(),
        "action": torch.randint(4, (steps, 1)).numpy(),
        "logp": torch.full((steps,), -1.386).numpy(),
        "advantage": torch.randn(steps).numpy(),
        "return": torch.randn(steps).numpy(),
    }

    def call():
        for batch in minibatches(rollout, steps // 2, 5):
            optimizer.zero_grad()
            out = model(batch["obs"])
            logp = out[:, :4].log_softmax(1).gather(1, batch["action"])[:, 0]
            ratio = (logp - batch["logp"]).exp()
            gain = torch.minimum(ratio * batch["advantage"], ratio.clamp(0.9, 1.1) * batch["advantage"])
            loss = F.mse_loss(out[:, 4], batch["return"]) - gain.mean()
            loss.backward()
            optimizer.step()
        return loss.detach()

    return call


def atari_ppo():
    return _policy_update(_minibatches)


def atari_ppo_fixed():
    return _policy_update(_minibatches_fixed)


def patch_classifier():
    torch.manual_seed(0)
    batch = _size(256, 2)
    width = _size(1024, 64)
    with torch.device(DEV):
        embed = nn.Linear(768, width, dtype=torch.bfloat16)
        position = 0.02 * torch.randn(256, width, dtype=torch.bfloat16)
        encoder = _encoder(width, _size(8, 1)).bfloat16().eval()
        head = nn.Linear(width, 1000, dtype=torch.bfloat16)
        images = torch.randn(batch, 3, 256, 256, dtype=torch.bfloat16)

    def call():
        with torch.inference_mode():
            tiles = images.view(batch, 3, 16, 16, 16, 16).permute(0, 2, 4, 1, 3, 5)
            tokens = embed(tiles.reshape(batch, 256, 768)) + position
            features = encoder(tokens).mean(1)
            return head(features).float().softmax(1)

    return call


def _dcg(scores, gains, discount):
    _, group, counts = torch.unique(-scores, return_inverse=True, return_counts=True)
    mean_gain = gains.new_zeros(len(counts)).scatter_add_(0, group, gains) / counts
    reached = discount.cumsum(0)[counts.cumsum(0) - 1]
    return (mean_gain * reached.diff(prepend=reached.new_zeros(1))).sum()


def _ndcg(scores, gains, discount):
    values = []
    for query_scores, query_gains in zip(scores, gains):
        ideal = (query_gains.sort(descending=True).values * discount).sum()
        actual = _dcg(query_scores, query_gains, discount)
        values.append(actual / ideal.clamp(min=1e-8))
    return torch.stack(values).mean()


def _ndcg_fixed(scores, gains, discount):
    ordered, order = scores.sort(1, descending=True)
    group = F.pad(ordered[:, 1:] != ordered[:, :-1], (1, 0)).cumsum(1)
    sums = torch.zeros_like(gains).scatter_add_(1, group, gains.gather(1, order))
    counts = torch.zeros_like(gains).scatter_add_(1, group, torch.ones_like(gains))
    actual = (sums.gather(1, group) / counts.gather(1, group) * discount).sum(1)
    ideal = (gains.sort(1, descending=True).values * discount).sum(1)
    return (actual / ideal.clamp(min=1e-8)).mean()


def _ranking(ndcg):
    torch.manual_seed(0)
    queries = _size(128, 4)
    model = nn.Sequential(nn.Linear(136, 512), nn.ReLU(), nn.Linear(512, 512), nn.ReLU(), nn.Linear(512, 1))
    model = model.to(DEV).eval()
    features = torch.randn(queries, 500, 136, device=DEV)
    gains = torch.randint(5, (queries, 500), device=DEV).float()
    discount = 1 / torch.log2(torch.arange(500, device=DEV) + 2.0)

    def call():
        with torch.no_grad():
            scores = model(features)[..., 0]
            loss = F.cross_entropy(scores, gains.softmax(1))
            quality = ndcg(scores, gains, discount)
            return torch.stack([loss, quality])

    return call


def ranker_validation():
    return _ranking(_ndcg)


def ranker_validation_fixed():
    return _ranking(_ndcg_fixed)


def _augment(mels, lengths, rng):
    for row in range(len(mels)):
        for _ in range(2):
            low = rng.randint(0, mels.shape[1] - 27)
            mels[row, low : low + rng.randint(0, 27)] = 0
        for _ in range(10):
            widest = max(1, int(lengths[row] * 0.05))
            left = rng.randint(0, max(1, int(lengths[row]) - widest))
            mels[row, :, left : left + rng.randint(0, widest)] = 0
    return mels


def _augment_fixed(mels, lengths, rng):
    batch, bands, frames = mels.shape
    lengths = lengths.cpu().tolist()
    mask = np.zeros((batch, bands, frames), dtype=bool)
    for row in range(batch):
        for _ in range(2):
            low = rng.randint(0, bands - 27)
            mask[row, low : low + rng.randint(0, 27)] = True
        for _ in range(10):
            widest = max(1, int(lengths[row] * 0.05))
            left = rng.randint(0, max(1, lengths[row] - widest))
            mask[row, :, left : left + rng.randint(0, widest)] = True
    return mels.masked_fill(torch.from_numpy(mask).to(mels.device), 0)


def _speech_step(augment):
    torch.manual_seed(0)
    rng = random.Random(0)
    batch = _size(64, 2)
    frames = _size(800, 160)
    width = _size(256, 64)
    front = nn.Conv1d(80, width, 8, 4, 2)
    encoder = _encoder(width, _size(4, 1))
    head = nn.Linear(width, 128)
    model = nn.ModuleList([front, encoder, head]).to(DEV)
    optimizer = torch.optim.AdamW(model.parameters(), 1e-4, fused=True)
    mels = torch.randn(batch, 80, frames, device=DEV)
    lengths = torch.randint(frames // 2, frames + 1, (batch,), device=DEV)
    units = torch.randint(128, (batch, frames // 4), device=DEV)
    steps = torch.arange(frames // 4, device=DEV)

    def call():
        optimizer.zero_grad()
        inputs = augment(mels.clone(), lengths, rng)
        padding = steps >= lengths[:, None] // 4
        with torch.autocast(DEV, torch.bfloat16):
            x = F.gelu(front(inputs)).transpose(1, 2)
            logits = head(encoder(x, src_key_padding_mask=padding))
            loss = F.cross_entropy(logits.flatten(0, 1), units.masked_fill(padding, -100).flatten())
        loss.backward()
        optimizer.step()
        return loss.detach()

    return call


def speech_recognizer():
    return _speech_step(_augment)


def speech_recognizer_fixed():
    return _speech_step(_augment_fixed)


def _block_repeats(tokens, scores):
    for row in range(len(tokens)):
        history = tokens[row].tolist()
        seen = {}
        for first, second, third in zip(history, history[1:], history[2:]):
            seen.setdefault((first, second), []).append(third)
        banned = seen.get(tuple(history[-2:]), [])
        scores[row, torch.tensor(banned, dtype=torch.long)] = -torch.inf
    return scores


def _block_repeats_fixed(tokens, scores):
    grams = tokens.unfold(1, 3, 1)
    match = (grams[..., :2] == tokens[:, None, -2:]).all(2)
    penalty = torch.where(match, -torch.inf, 0.0)
    return scores.scatter_add_(1, grams[..., 2], penalty)


def _decoding(block):
    torch.manual_seed(0)
    batch = _size(128, 4)
    width = _size(512, 64)
    vocabulary = _size(32_000, 64)
    with torch.device(DEV):
        embedding = nn.Embedding(vocabulary, width)
        cell = nn.GRUCell(2 * width, width)
        output = nn.Linear(width, vocabulary)
        memory = torch.randn(batch, 48, width)
        prefix = torch.randint(4, (batch, 24))

    def call():
        with torch.no_grad():
            tokens = prefix
            state = memory.mean(1)
            for _ in range(10):
                attention = (memory @ state[..., None] / width**0.5).softmax(1)
                context = (attention.transpose(1, 2) @ memory)[:, 0]
                state = cell(torch.cat([embedding(tokens[:, -1]), context], 1), state)
                scores = output(state).log_softmax(1)
                scores = block(tokens, scores)
                tokens = torch.cat([tokens, scores.argmax(1, keepdim=True)], 1)
            return tokens

    return call


def translation_decoder():
    return _decoding(_block_repeats)


def translation_decoder_fixed():
    return _decoding(_block_repeats_fixed)


def two_tower_step():
    torch.manual_seed(0)
    batch = _size(8192, 16)
    width = _size(4096, 64)

    def tower():
        return nn.Sequential(
            nn.Linear(width, 2 * width),
            nn.GELU(),
            nn.Linear(2 * width, 2 * width),
            nn.GELU(),
            nn.Linear(2 * width, 512),
        )

    with torch.device(DEV):
        users = tower()
        items = tower()
        user_features = torch.randn(batch, width, dtype=torch.bfloat16)
        item_features = torch.randn(batch, width, dtype=torch.bfloat16)
        target = torch.arange(batch)
    optimizer = torch.optim.AdamW([*users.parameters(), *items.parameters()], 1e-6, fused=True)

    def call():
        optimizer.zero_grad()
        with torch.autocast(DEV, torch.bfloat16):
            left = F.normalize(users(user_features), dim=1)
            right = F.normalize(items(item_features), dim=1)
            loss = F.cross_entropy((20 * left) @ right.T, target)
        loss.backward()
        optimizer.step()
        return loss.detach()

    return call


def _blur(x, taps):
    window = torch.outer(taps, taps).repeat(3, 1, 1, 1)
    return F.conv2d(x, window, groups=3)


def _blur_fixed(x, taps):
    window = taps.repeat(3, 1, 1, 1)
    x = F.conv2d(x, window, groups=3)
    return F.conv2d(x, window.transpose(2, 3), groups=3)


def _restoration_step(blur):
    torch.manual_seed(0)
    side = _size(512, 32)
    model = nn.Sequential(
        nn.PixelUnshuffle(4),
        nn.Conv2d(48, 64, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(64, 64, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(64, 48, 3, padding=1),
        nn.PixelShuffle(4),
    ).to(DEV)
    optimizer = torch.optim.Adam(model.parameters(), 1e-4)
    clean = torch.rand(_size(16, 2), 3, side, side, device=DEV)
    noisy = clean + 0.1 * torch.randn_like(clean)
    taps = (-((torch.arange(11, device=DEV) - 5) ** 2) / 4.5).softmax(0)

    def call():
        optimizer.zero_grad()
        restored = noisy + model(noisy)
        mean_x = blur(restored, taps)
        mean_y = blur(clean, taps)
        var_x = blur(restored * restored, taps) - mean_x**2
        var_y = blur(clean * clean, taps) - mean_y**2
        cov = blur(restored * clean, taps) - mean_x * mean_y
        luminance = (2 * mean_x * mean_y + 1e-4) / (mean_x**2 + mean_y**2 + 1e-4)
        structure = (2 * cov + 9e-4) / (var_x + var_y + 9e-4)
        loss = 1 - (luminance * structure).mean()
        loss.backward()
        optimizer.step()
        return loss.detach()

    return call


def image_denoiser():
    return _restoration_step(_blur)


def image_denoiser_fixed():
    return _restoration_step(_blur_fixed)
