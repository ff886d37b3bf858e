package modeltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// Tiny returns a GGUF file that Ollama and llama.cpp can serve: a Llama of one layer that reads
// a byte as a token, has a context of that many, and answers every prompt with the given words.
//
// Its layer is all zeros, so each token depends on the one before it alone. A token's embedding
// says how far into the answer it is, and the output layer picks the token that follows.
func Tiny(context int, words ...string) []byte {
	const width, heads, end, certainty = 128, 2, 2, 10
	const normal, unknown, control, rawByte int32 = 1, 2, 3, 6
	tokens, kinds := []string{"<unk>", "<s>", "</s>", "▁"}, []int32{unknown, control, control, normal}
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, rawByte)
	}
	first := len(tokens)
	for _, word := range words {
		tokens, kinds = append(tokens, word), append(kinds, normal)
	}
	embedding, output := make([]float32, len(tokens)*width), make([]float32, len(tokens)*width)
	for token := range tokens {
		said := max(0, token-first+1)
		embedding[token*width+said] = 1
		if said > 0 {
			output[token*width+said-1] = certainty
		}
	}
	output[end*width+len(words)] = certainty

	var f gguf
	f.text("general.architecture", "llama")
	f.number("general.file_type", 0)
	f.number("llama.block_count", 1)
	f.number("llama.context_length", context)
	f.number("llama.embedding_length", width)
	f.number("llama.feed_forward_length", width)
	f.number("llama.attention.head_count", heads)
	f.number("llama.attention.head_count_kv", heads)
	put(f.key("llama.attention.layer_norm_rms_epsilon", ggufFloat), float32(1e-6))
	f.text("tokenizer.ggml.model", "llama")
	f.text("tokenizer.chat_template", "{% for message in messages %}{{ message.content }}\n{% endfor %}")
	f.number("tokenizer.ggml.bos_token_id", 1)
	f.number("tokenizer.ggml.eos_token_id", end)
	put(f.list("tokenizer.ggml.token_type", ggufInt, len(kinds)), kinds)
	put(f.list("tokenizer.ggml.scores", ggufFloat, len(tokens)), make([]float32, len(tokens)))
	f.list("tokenizer.ggml.tokens", ggufText, len(tokens))
	for _, token := range tokens {
		putText(&f.settings, token)
	}

	f.tensor("token_embd", embedding, width, len(tokens))
	f.tensor("output", output, width, len(tokens))
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		f.tensor(name, slices.Repeat([]float32{1}, width), width)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		f.tensor("blk.0."+name, make([]float32, width*width), width, width)
	}
	return f.bytes()
}

// gguf writes version 3 of the format.
type gguf struct {
	settings, index, weights  bytes.Buffer
	settingCount, tensorCount uint64
}

// The types of a setting.
const ggufUint, ggufInt, ggufFloat, ggufText, ggufList uint32 = 4, 5, 6, 8, 9

func put[T any](to *bytes.Buffer, value T) { _ = binary.Write(to, binary.LittleEndian, value) }

func putText(to *bytes.Buffer, text string) {
	put(to, uint64(len(text)))
	to.WriteString(text)
}

// key starts a setting, and returns where its value goes.
func (f *gguf) key(name string, kind uint32) *bytes.Buffer {
	f.settingCount++
	putText(&f.settings, name)
	put(&f.settings, kind)
	return &f.settings
}

func (f *gguf) text(name, value string)       { putText(f.key(name, ggufText), value) }
func (f *gguf) number(name string, value int) { put(f.key(name, ggufUint), uint32(value)) }

func (f *gguf) list(name string, kind uint32, length int) *bytes.Buffer {
	put(f.key(name, ggufList), kind)
	put(&f.settings, uint64(length))
	return &f.settings
}

// tensor needs no padding, as long as each row is a multiple of 32 bytes.
func (f *gguf) tensor(name string, weights []float32, shape ...int) {
	const float32Type uint32 = 0
	f.tensorCount++
	putText(&f.index, name+".weight")
	put(&f.index, uint32(len(shape)))
	for _, size := range shape {
		put(&f.index, uint64(size))
	}
	put(&f.index, float32Type)
	put(&f.index, uint64(f.weights.Len()))
	put(&f.weights, weights)
}

func (f *gguf) bytes() []byte {
	const version, alignment = 3, 32
	file := bytes.NewBufferString("GGUF")
	put(file, uint32(version))
	put(file, []uint64{f.tensorCount, f.settingCount})
	head := slices.Concat(file.Bytes(), f.settings.Bytes(), f.index.Bytes())
	return slices.Concat(head, make([]byte, -len(head)&(alignment-1)), f.weights.Bytes())
}
