"""A real entailment encoder, small enough to train in a test."""

from judge_service.local_models.encoder.passages import passages_for
from judge_service.signals.llm.definition import built_in_files, read_definition
from judge_service.signals.llm.places import places_in
from tests.support import shops

PLEASANTRY = "You are welcome."


def tiny_encoder(folder):
    """It is sure that a pleasantry passes, and has no idea about anything else."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification

    passages = list(_passages())
    tokenizer = _tokenizer([text for passage in passages for text in passage])
    config = BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.1,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
        id2label={0: "entailment", 1: "contradiction"},
    )
    batch = tokenizer(*map(list, zip(*passages, strict=True)), padding=True, return_tensors="pt")
    labels = torch.tensor([[1, 0] if "welcome" in p.unit else [0.5, 0.5] for p in passages])
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = BertForSequenceClassification(config)
        optimizer = torch.optim.Adam(model.parameters(), 2e-3)
        for _ in range(80):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(**batch).logits, labels).backward()
            optimizer.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def _passages():
    definition = read_definition(built_in_files()["claim_support"])
    for number in range(0, 120, 17):
        trajectory = shops.reference(number, False).trajectory
        del trajectory.setting.tools[: number % 2]  # A log does not say which tools only read.
        trajectory.steps[2].text = f"{shops.reply(number, *shops.FAULTS)} {PLEASANTRY}"
        yield from passages_for(trajectory, definition, places_in(trajectory, definition))


def _tokenizer(texts):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    splitter = pre_tokenizers.Whitespace()
    words = {word for text in texts for word, _ in splitter.pre_tokenize_str(text)}
    known = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(w for w in words if not w.isdigit())]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(known)}, "[UNK]"))
    tokenizer.pre_tokenizer = splitter
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token="[PAD]",
        unk_token="[UNK]",
        model_input_names=["input_ids", "token_type_ids", "attention_mask"],
    )
