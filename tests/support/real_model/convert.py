"""Downloads a small chat model and rewrites it as the GGUF file that llama-server loads."""

import json
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

# Half the size of float16, and faster on a CPU.
MATRIX_TYPE = gguf.GGMLQuantizationType.Q8_0

# Safetensors names within one layer, and what GGUF calls them.
LAYER_TENSORS = {
    "input_layernorm": "attn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "post_attention_layernorm": "ffn_norm",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}


def write_gguf(model_name, destination):
    """Converts a SmolLM2 model, given by its Hugging Face name."""
    config = _download_json(model_name, "config.json")
    tokenizer = _download_json(model_name, "tokenizer.json")
    weights = _read_safetensors(hf_hub_download(model_name, "model.safetensors"))

    writer = gguf.GGUFWriter(destination, "llama")
    _add_dimensions(writer, config)
    _add_tokenizer(writer, tokenizer, config)
    for name, tensor in _gguf_tensors(weights, config):
        if tensor.ndim == 1:  # llama.cpp takes norm vectors in float32 only.
            writer.add_tensor(name, tensor)
        else:
            writer.add_tensor(name, gguf.quantize(tensor, MATRIX_TYPE), raw_dtype=MATRIX_TYPE)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _download_json(model_name, filename):
    return json.loads(Path(hf_hub_download(model_name, filename)).read_bytes())


def _read_safetensors(path):
    """Maps each name to its raw bfloat16 bits, since numpy has no such type."""
    with Path(path).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()
    header.pop("__metadata__", None)
    weights = {}
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise ValueError(f"{name} is {entry['dtype']}; only BF16 weights can be converted")
        offset = data_start + entry["data_offsets"][0]
        weights[name] = np.memmap(path, "<u2", "r", offset, tuple(entry["shape"]))
    return weights


def _add_dimensions(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer, tokenizer, config):
    token_ids = tokenizer["model"]["vocab"]
    tokens = sorted(token_ids, key=token_ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")  # GGUF's name for byte-level BPE
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)  # The chat template opens each turn with it.


def _gguf_tensors(weights, config):
    head_size = config["hidden_size"] // config["num_attention_heads"]
    # No output matrix is written: the model shares it with the embeddings.
    yield "token_embd.weight", _to_float32(weights["model.embed_tokens.weight"])
    yield "output_norm.weight", _to_float32(weights["model.norm.weight"])
    for layer in range(config["num_hidden_layers"]):
        for source, target in LAYER_TENSORS.items():
            tensor = _to_float32(weights[f"model.layers.{layer}.{source}.weight"])
            if target in ("attn_q", "attn_k"):
                tensor = _pair_rotary_rows(tensor, head_size)
            yield f"blk.{layer}.{target}.weight", tensor


def _to_float32(bfloat16_bits):
    """A bfloat16 is the upper half of a float32."""
    return (np.asarray(bfloat16_bits, np.uint32) << 16).view(np.float32)


def _pair_rotary_rows(matrix, head_size):
    """The source rotates a head's row i with row i + half; llama.cpp rotates neighbours."""
    half = head_size // 2
    order = [
        head_start + row + shift
        for head_start in range(0, len(matrix), head_size)
        for row in range(half)
        for shift in (0, half)
    ]
    return matrix[order]
