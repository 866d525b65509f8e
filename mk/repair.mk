.PHONY: bench-repair

# Times a whole run on the demo with three rounds and an escalation. The model is scripted and takes no time,
# and the binary is the unoptimised one of the tests.
bench-repair: node_modules
	cargo test --test repair demo -- --ignored --nocapture
