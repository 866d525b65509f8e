.PHONY: read-plans

# Prints what is read, with no model, from each plan of the JSON Lines file PLANS.
read-plans:
	PLANS=$(abspath $(PLANS)) cargo test --test conformance -- --ignored --nocapture
