.PHONY: test-builds test-slow

# Installs and builds Next.js, Astro, Vue and Svelte projects under npm, pnpm and yarn, and uses their widgets.
test-builds: node_modules
	cargo test --test site frameworks -- --ignored --test-threads 1
	cargo test --test browser widgets -- --ignored

# The browser tests that play a game for long, or walk a very long page.
test-slow: node_modules
	cargo test --test browser -- --ignored --skip widgets
