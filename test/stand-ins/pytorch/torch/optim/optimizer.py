from .. import gpu

hooks = []


def register_optimizer_step_post_hook(hook):
    hooks.append(hook)
    return hook


class Optimizer:
    def __init__(self):
        self.steps = 0

    def step(self):
        gpu.launch(0.1)
        self.steps += 1
        for hook in hooks:
            hook(self, (), {})
