"""Downloads a SmolLM2 model and writes it as llama.cpp reads it: python make_gguf.py NAME FILE.gguf"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download


def tensors(path):
    """Those of a safetensors file in bfloat16, which is the upper half of a float32."""
    data = np.memmap(path, np.uint8, "r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, about in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            assert about["dtype"] == "BF16"
            first, end = (start + offset for offset in about["data_offsets"])
            yield (
                name,
                (data[first:end].view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(about["shape"]),
            )


def describe_model(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def describe_tokenizer(writer, config, tokenizer, chat_template):
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(
        [each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def convert(model, target):
    def read(name):
        return json.loads(Path(hf_hub_download(model, name)).read_text(encoding="utf-8"))

    config, draft = read("config.json"), target.with_suffix(".draft")
    writer = gguf.GGUFWriter(draft, "llama")
    describe_model(writer, config)
    describe_tokenizer(writer, config, read("tokenizer.json"), read("tokenizer_config.json")["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in tensors(hf_hub_download(model, "model.safetensors")):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring rows, and not the two halves
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        sort = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(tensor, sort), raw_dtype=sort)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(target)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
