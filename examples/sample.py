"""Top-k and top-p sampling from random logits, for `cubscope profile -- python sample.py`."""

import torch

hidden = torch.randn(32, 1024, device="cuda")
weights = torch.randn(1024, 151936, device="cuda")
for _ in range(100):
    logits = hidden @ weights
    best = torch.topk(logits, 50)
    values, indices = torch.sort(logits, descending=True)
    kept = values.softmax(-1).cumsum(-1) < 0.9
torch.cuda.synchronize()
