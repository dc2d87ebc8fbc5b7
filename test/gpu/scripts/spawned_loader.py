"""Accumulation and spawned workers. One step is four batches, and its moving average is a slow loop."""

import torch
import torchvision


class Pictures(torch.utils.data.Dataset):
    def __len__(self):
        return 1_000_000

    def __getitem__(self, index):
        return torch.ones(3, 32, 32), index % 10


if __name__ == "__main__":
    model = torchvision.models.resnet18(num_classes=10).cuda()
    average = {name: value.clone() for name, value in model.state_dict().items() if value.is_floating_point()}
    optimizer = torch.optim.AdamW(model.parameters())
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1000)
    loader = torch.utils.data.DataLoader(Pictures(), 32, num_workers=2, multiprocessing_context="spawn")
    for number, (x, y) in enumerate(loader):
        torch.nn.functional.cross_entropy(model(x.cuda()), y.cuda()).backward()
        weights = model.state_dict()
        for name, value in average.items():
            value.copy_(0.99 * value.cpu().cuda() + 0.01 * weights[name])
        if number % 4 == 3:
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
