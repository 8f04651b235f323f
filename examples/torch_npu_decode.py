"""Decodes with a Llama-style model as a server on Ascend does, and checks it against the CPU.

Keys and values lie in a paged cache, and each step after the prompt replays one captured graph.
A second run has 8-bit weights in FRACTAL_NZ, and quantises the activations too (W8A8). Nothing
here knows of the emulator. It needs transformers, which downloads the model. Without a card:

    aclnn-py emulate -- python examples/torch_npu_decode.py
"""

import argparse
import functools

import torch
import torch_npu
import transformers

BLOCK_SIZE, BLOCKS = 128, 4
FRACTAL_NZ = 29
DTYPE = torch.float16


def float_linear(*layers):
    weight = torch.cat([layer.weight for layer in layers]).to("npu", DTYPE)
    return lambda x: torch.nn.functional.linear(x, weight)


def w8a8_linear(*layers):
    """Each output channel of the weight has a scale, and so has each token."""
    weight = torch.cat([layer.weight for layer in layers])
    scale = weight.abs().amax(dim=1) / 127
    codes = (weight / scale[:, None]).round().to(torch.int8)
    tiles, scale = torch_npu.npu_format_cast(codes.T.contiguous().npu(), FRACTAL_NZ), scale.npu()

    def linear(x):
        x, of_tokens = torch_npu.npu_dynamic_quant(x)
        return torch_npu.npu_quant_matmul(
            x, tiles, scale, pertoken_scale=of_tokens, output_dtype=DTYPE
        )

    return linear


class Layer:
    def __init__(self, layer, config, linear):
        attention, mlp = layer.self_attn, layer.mlp
        self.qkv = linear(attention.q_proj, attention.k_proj, attention.v_proj)
        self.mix, self.gate_up = linear(attention.o_proj), linear(mlp.gate_proj, mlp.up_proj)
        self.down = linear(mlp.down_proj)
        self.norms = [
            norm.weight.to("npu", DTYPE)
            for norm in (layer.input_layernorm, layer.post_attention_layernorm)
        ]
        self.heads = [config.num_attention_heads, *[config.num_key_value_heads] * 2]
        self.size, self.eps = attention.head_dim, config.rms_norm_eps
        self.cache = torch.zeros(
            2, BLOCKS, BLOCK_SIZE, self.heads[1], self.size, dtype=DTYPE, device="npu"
        )

    def __call__(self, x, residual, cos, sin, slots, attend):
        x, _, residual = torch_npu.npu_add_rms_norm(x, residual, self.norms[0], self.eps)
        q, k, v = (
            each.contiguous()
            for each in self.qkv(x).view(len(x), -1, self.size).split(self.heads, dim=1)
        )
        q, k = torch_npu.npu_apply_rotary_pos_emb(q[None], k[None], cos, sin)
        torch_npu.npu_scatter_pa_kv_cache(k[0], v, *self.cache, slots, cache_mode="Norm")
        options = {
            "num_heads": self.heads[0],
            "num_key_value_heads": self.heads[1],
            "scale": self.size**-0.5,
        }
        x = self.mix(attend(q[0], *self.cache.flatten(3), **options).flatten(1))
        x, _, residual = torch_npu.npu_add_rms_norm(x, residual, self.norms[1], self.eps)
        return self.down(torch_npu.npu_swiglu(self.gate_up(x))), residual


class Decoder:
    """Serves one sequence."""

    def __init__(self, model, linear):
        body = model.model
        self.layers = [Layer(layer, model.config, linear) for layer in body.layers]
        self.embedding = body.embed_tokens.weight.to("npu", DTYPE)
        self.norm, self.head = body.norm.weight.to("npu", DTYPE), float_linear(model.lm_head)
        positions = torch.arange(BLOCKS * BLOCK_SIZE)
        self.angles = [
            each[:, :, None].to("npu", DTYPE)
            for each in body.rotary_emb(torch.zeros(1), positions[None])
        ]
        table = torch.arange(BLOCKS).flip(0)  # any order will do
        self.slots = (
            (table[positions // BLOCK_SIZE] * BLOCK_SIZE + positions % BLOCK_SIZE).int().npu()
        )
        self.paging = {
            "input_layout": "TND",
            "block_table": table[None].int().npu(),
            "block_size": BLOCK_SIZE,
            "sparse_mode": 3,
            "atten_mask": torch.ones(2048, 2048, dtype=torch.bool).triu(1).npu(),
        }
        self.length, self.graph = 0, None
        self.token, self.position = (
            torch.zeros(1, dtype=torch.int64, device="npu") for _ in range(2)
        )
        self.updates, self.updater = [], torch.npu.Stream()

    def forward(self, tokens, positions, attend):
        """The logits after the last token."""
        x = self.embedding.index_select(0, tokens)
        residual, slots = torch.zeros_like(x), self.slots.index_select(0, positions)
        cos, sin = (each.index_select(1, positions) for each in self.angles)
        for layer in self.layers:
            x, residual = layer(x, residual, cos, sin, slots, attend)
        x, _, _ = torch_npu.npu_add_rms_norm(x[-1:], residual[-1:], self.norm, self.layers[0].eps)
        return self.head(x)[0]

    def prefill(self, tokens):
        self.length = len(tokens)
        lengths = {"actual_seq_lengths": [self.length], "actual_seq_lengths_kv": [self.length]}

        def attend(*qkv, **options):
            return torch_npu.npu_fused_infer_attention_score(
                *qkv, **options, **self.paging, **lengths
            )[0]

        return self.forward(torch.tensor(tokens).npu(), torch.arange(self.length).npu(), attend)

    def attend_in_graph(self, query, *caches, **options):
        """The length is no tensor, so each replay waits until its launch has been updated."""
        options |= {**self.paging, "actual_seq_lengths": [1]}
        workspace = torch_npu._npu_fused_infer_attention_score_get_max_workspace(
            query, *caches, **options, actual_seq_lengths_kv=[self.length]
        )
        outputs = [torch.empty_like(query), query.new_empty(1)]
        launch = functools.partial(
            torch_npu.npu_fused_infer_attention_score.out,
            query,
            *caches,
            **options,
            workspace=workspace,
            out=outputs,
        )
        stream, updated = torch.npu.current_stream(), torch.npu.ExternalEvent()
        updated.wait(stream)
        updated.reset(stream)
        torch.npu.graph_task_group_begin(stream)
        launch(actual_seq_lengths_kv=[self.length])
        self.updates.append((torch.npu.graph_task_group_end(stream), launch, updated))
        return outputs[0]

    def step(self, token):
        self.token.fill_(token)
        self.position.fill_(self.length)
        self.length += 1
        if self.graph is None:
            self.graph = torch.npu.NPUGraph()
            with torch.npu.graph(self.graph):
                self.logits = self.forward(self.token, self.position, self.attend_in_graph)
        self.graph.replay()
        with torch.npu.stream(self.updater):
            for task, launch, updated in self.updates:
                torch.npu.graph_task_update_begin(self.updater, task)
                launch(actual_seq_lengths_kv=[self.length])
                torch.npu.graph_task_update_end(self.updater)
                updated.record(self.updater)
        return self.logits


def decode(decoder, prompt, count, forced=None):
    """The logits of each new token, after the likeliest tokens or else the forced ones."""
    rows = [decoder.prefill(prompt).float().cpu()]
    for done in range(count - 1):
        token = forced[done] if forced else rows[-1].argmax().item()
        rows.append(decoder.step(token).float().cpu())
    return torch.stack(rows)


@torch.no_grad()
def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M", help="a name or a folder")
    parser.add_argument("--prompt", default="The Yangtze is the longest river in")
    parser.add_argument("--tokens", type=int, default=16, help="how many to generate")
    options = parser.parse_args(arguments)
    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    prompt = tokenizer(options.prompt).input_ids
    if not (prompt and 0 < options.tokens <= BLOCKS * BLOCK_SIZE - len(prompt)):
        parser.error(
            f"give a prompt and at least one token, {BLOCKS * BLOCK_SIZE} tokens in all at most"
        )
    model = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)

    logits = decode(Decoder(model, float_linear), prompt, options.tokens)
    tokens = logits.argmax(dim=1).tolist()
    print(f"{torch.npu.get_device_name()}: {tokenizer.decode(prompt + tokens)!r}")
    expected = model(torch.tensor([prompt + tokens[:-1]])).logits[0, len(prompt) - 1 :]
    if expected.argmax(dim=1).tolist() != tokens:
        raise SystemExit("these are not the CPU's greedy tokens")
    print(
        "these are the CPU's greedy tokens; the logits differ by at most "
        f"{(logits - expected).abs().max():.3f}"
    )

    torch.npu.config.allow_internal_format = True  # or the 910B would keep the weights in ND
    quantized = Decoder(model, w8a8_linear)
    torch.npu.config.allow_internal_format = False
    logits = decode(quantized, prompt, options.tokens, forced=tokens)
    gap = (logits.softmax(dim=1) - expected.softmax(dim=1)).abs().sum(dim=1).max() / 2
    similarity = torch.cosine_similarity(logits, expected, dim=1).min()
    print(
        f"W8A8: the logits' cosine similarity is at least {similarity:.4f}; "
        f"at most {gap:.1%} of the probability moves"
    )
    if not gap < 0.2:
        raise SystemExit("the quantised model has drifted from the CPU's")


if __name__ == "__main__":
    main()
