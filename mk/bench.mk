# The benchmarks of docs/benchmarks.md. Sites that no registry has are folders that you supply:
# MANUAL (Python's HTML manual), GDS, ACT, and STEADY (sites to run twenty times). Each is skipped if not given.
BINARY = $(CURDIR)/target/release/thirdbutton
STEADY ?= tests/sites/tea-shop
RUNS ?= 20

.PHONY: bench release bench-pulls bench-peer bench-mutations bench-barriers bench-stability bench-speed bench-edits bench-scale
bench: bench-pulls bench-mutations bench-barriers bench-stability bench-speed bench-scale bench-repair

release: node_modules
	cargo build --release --locked

benches/node_modules benches/pulls/node_modules: %/node_modules: %/package.json
	cd $* && npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	@touch $@

# PULLS may name apps, or single pull requests as APP/NAME.
bench-pulls: release benches/pulls/node_modules
	node benches/pulls/run.mjs $(BINARY) $(PULLS)

bench-peer: benches/node_modules benches/pulls/node_modules
	node benches/pulls/run.mjs bombadil $(PULLS)

bench-mutations: release benches/node_modules
	node benches/mutations/run.mjs $(BINARY) --peers

bench-barriers: release
	node benches/barriers.mjs $(BINARY) '$(GDS)' '$(ACT)'

bench-stability: release
	node benches/stability.mjs $(BINARY) $(RUNS) $(STEADY)

# With MANUAL, lychee and ripsecrets must be on PATH.
bench-speed: release benches/node_modules
	node benches/speed.mjs $(BINARY) $(abspath $(MANUAL))
	node benches/inputs.mjs $(BINARY)

# RELEASED is the binary to compare with, and APPS are git repositories whose last commit edits one file.
bench-edits: release
	node benches/edits.mjs $(BINARY) $(abspath $(RELEASED) $(APPS))

bench-scale: release
	node benches/scale.mjs $(BINARY)
