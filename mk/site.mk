.PHONY: test-builds

# Installs and builds Next.js, Astro, Vue and Svelte projects under npm, pnpm and yarn.
test-builds:
	cargo test --test site frameworks -- --ignored --test-threads 1
