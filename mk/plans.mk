.PHONY: read-plans
read-plans: ## Print what is read, with no model, from each plan of the JSON Lines file PLANS
	PLANS=$(abspath $(PLANS)) cargo test --test conformance -- --ignored --nocapture
