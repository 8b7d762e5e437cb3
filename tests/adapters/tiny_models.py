"""One-layer models of random weights, made on the spot, with a tokenizer of single bytes."""

LAYER = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
IMAGE, SIDE, PATCH = "<|image_pad|>", 32, 16


def save_text_model(folder):
    """With SmolLM2's chat template, which has no tools: the examples must cope with that."""
    from transformers import LlamaForCausalLM
    from trl.chat_template_utils import smollm2_chat_template

    tokenizer = _tokenizer(smollm2_chat_template)
    tokenizer.save_pretrained(folder)
    LlamaForCausalLM(_text_config(tokenizer)).save_pretrained(folder)
    return str(folder)


def save_vision_model(folder):
    from transformers import (
        CLIPImageProcessorPil,
        CLIPVisionConfig,
        LlavaConfig,
        LlavaForConditionalGeneration,
        LlavaProcessor,
    )
    from trl.chat_template_utils import qwen3_vl_chat_template

    tokenizer = _tokenizer(qwen3_vl_chat_template)
    LlavaProcessor(
        CLIPImageProcessorPil(size={"shortest_edge": SIDE}, crop_size=SIDE),
        tokenizer,
        chat_template=qwen3_vl_chat_template,
        image_token=IMAGE,
        patch_size=PATCH,
        num_additional_image_tokens=1,
        vision_feature_select_strategy="default",
    ).save_pretrained(folder)
    config = LlavaConfig(
        text_config=_text_config(tokenizer),
        vision_config=CLIPVisionConfig(image_size=SIDE, patch_size=PATCH, **LAYER),
        image_token_index=tokenizer.convert_tokens_to_ids(IMAGE),
        vision_feature_layer=-1,
    )
    LlavaForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


def _tokenizer(chat_template):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    bytewise = Tokenizer(models.BPE({byte: number for number, byte in enumerate(alphabet)}, []))
    bytewise.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    bytewise.decoder = decoders.ByteLevel()
    bytewise.add_special_tokens(["<|im_start|>", IMAGE])
    return PreTrainedTokenizerFast(
        tokenizer_object=bytewise, eos_token="<|im_end|>", pad_token="<|pad|>", chat_template=chat_template
    )


def _text_config(tokenizer):
    from transformers import LlamaConfig

    ends = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    return LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=32768, **ends, **LAYER)
