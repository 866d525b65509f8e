.PHONY: bench-repair

# Times a whole run with three rounds and an escalation. The model is scripted and takes no time.
bench-repair: release
	THIRDBUTTON_BINARY=$(BINARY) cargo test --test repair timing -- --ignored --nocapture
