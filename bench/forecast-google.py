"""Runs Google's timesfm package for forecast-google.ts: one JSON request a line in, one answer a line out."""

import dataclasses
import json
import os
import sys
import time

import numpy as np
import timesfm
import torch
from safetensors import safe_open
from timesfm.timesfm_2p5.timesfm_2p5_torch import TimesFM_2p5_200M_torch_module as Module

weights, mode, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
# Google's README sets "high", which lets a GPU round its products.
torch.set_float32_matmul_precision("highest" if mode == "exact" else "high")

# The package knows one size of model. The small seeded weights need theirs.
with safe_open(weights, "np") as file:
    (width,) = file.get_tensor("tokenizer.output_layer.bias").shape
    (head,) = file.get_tensor("stacked_xf.0.attn.key_ln.scale").shape
    layers = sum(name.endswith(".ff0.weight") for name in file.keys())
replace, config = dataclasses.replace, Module.config
layer = replace(config.stacked_transformers.transformer, model_dims=width, hidden_dims=width, num_heads=width // head)
Module.config = replace(
    config,
    tokenizer=replace(config.tokenizer, hidden_dims=width, output_dims=width),
    stacked_transformers=replace(config.stacked_transformers, num_layers=layers, transformer=layer),
    output_projection_point=replace(config.output_projection_point, input_dims=width, hidden_dims=width),
    output_projection_quantiles=replace(config.output_projection_quantiles, input_dims=width, hidden_dims=width),
)

model = timesfm.TimesFM_2p5_200M_torch(torch_compile=mode == "compiled")
model.load_checkpoint(os.path.abspath(weights))

for line in sys.stdin:
    request = json.loads(line)
    series, horizon = [np.array(past) for past in request["series"]], request["horizon"]
    # The settings of Google's README, with the context and the batch cut to fit, which is the package at its fastest.
    model.compile(
        timesfm.ForecastConfig(
            max_context=max(map(len, series)),
            max_horizon=horizon,
            per_core_batch_size=min(len(series), 64),
            normalize_inputs=True,
            use_continuous_quantile_head=True,
            force_flip_invariance=True,
            infer_is_positive=False,
            fix_quantile_crossing=True,
        )
    )
    start = time.perf_counter()
    _, deciles = model.forecast(horizon, series)
    ms = 1000 * (time.perf_counter() - start)
    predictions = [{"low": d[:, 1].tolist(), "value": d[:, 5].tolist(), "high": d[:, 9].tolist()} for d in deciles]
    print(json.dumps({"ms": ms, "predictions": predictions}), flush=True)
