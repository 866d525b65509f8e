.DEFAULT_GOAL := test
.PHONY: setup demo build-tests test lint format

# Installs what is missing: Rust, Node, git, Chromium and chromedriver.
setup:
	@scripts/setup

node_modules: package.json package-lock.json | setup
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

backend/node_modules: backend/package.json backend/package-lock.json | setup
	cd backend && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

demo: node_modules
	cargo run --locked -- demo

build-tests: node_modules backend/node_modules
	cargo test --locked --no-run

test: node_modules backend/node_modules
	cargo test --locked --no-fail-fast

lint: node_modules backend/node_modules
	@scripts/setup actionlint
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	npx prettier --check .
	npx eslint .
	npx tsc
	npx tsc --project backend
	actionlint

format: node_modules
	cargo fmt
	npx prettier --write .

export PATH := $(PATH):$(HOME)/.cargo/bin:$(CURDIR)/target/tools/bin

include $(wildcard mk/*.mk)
