.PHONY: test-builds test-slow test-examples

# Installs and builds a project of each stack and package manager, and uses the frameworks' widgets.
test-builds: node_modules
	@scripts/setup stacks
	cargo test --test site -- --ignored --test-threads 1 frameworks stacks
	cargo test --test browser widgets -- --ignored

# The tests that play a game for long, walk at length, or start a database for a lesser case.
test-slow: node_modules backend/node_modules
	cargo test --test backend -- --ignored
	cargo test --test browser -- --ignored --skip widgets

# Checks the example of each rule, or of those whose id holds RULE.
test-examples: node_modules backend/node_modules
	RULE='$(RULE)' cargo test --test cli all_examples -- --ignored
