.PHONY: test-builds test-slow

# Installs and builds a project of each stack and package manager, and uses the frameworks' widgets.
test-builds: node_modules
	@scripts/setup stacks
	cargo test --test site -- --ignored --test-threads 1 frameworks stacks
	cargo test --test browser widgets -- --ignored

# The tests that play a game for long, walk at length, or start a database for a lesser case.
test-slow: node_modules backend/node_modules
	cargo test --test backend -- --ignored
	cargo test --test browser -- --ignored --skip widgets
