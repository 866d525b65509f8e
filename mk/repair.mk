.PHONY: bench-repair

# Times a whole run on the demo with three rounds and an escalation. The model is scripted and takes no time.
bench-repair: node_modules
	cargo test --release --test repair demo -- --ignored --nocapture
