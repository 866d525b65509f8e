.PHONY: test-model eval-model

# Talks to a real llama.cpp server. Needs llama-server on PATH and GGUF=path/to/model.gguf.
test-model: node_modules
	cargo build --locked
	scripts/test-model target/debug/thirdbutton

# Scores MODEL=VENDOR/NAME on the pull requests and plans in evals/.
eval-model: node_modules
	cargo build --locked
	node scripts/eval-model.mjs target/debug/thirdbutton
