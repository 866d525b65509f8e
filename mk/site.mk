.PHONY: test-builds test-slow

# Installs and builds a project of each stack and package manager, and uses the frameworks' widgets.
test-builds: node_modules
	@scripts/setup stacks
	cargo test --test site -- --ignored --test-threads 1 frameworks stacks
	cargo test --test browser widgets -- --ignored

# The browser tests that play a game for long, or walk a very long page.
test-slow: node_modules
	cargo test --test browser -- --ignored --skip widgets
