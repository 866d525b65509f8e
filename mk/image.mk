# Builds the real Dockerfile with buildah, as root, and runs a whole pull request through the image.
# With STAND_INS=1 nothing is pulled: the base images are made from Debian and this machine's Rust and Node.
IMAGE_STORE ?= $(CURDIR)/target/image
BUILDAH = buildah --root $(IMAGE_STORE)/root --runroot $(IMAGE_STORE)/run --storage-driver vfs
STAND_IN_ARGS = --pull-never --build-arg RUST_IMAGE=localhost/rust --build-arg BASE_IMAGE=localhost/node

.PHONY: image test-image docs
image:
	command -v buildah || apt-get install -y --no-install-recommends buildah
	$(if $(STAND_INS),tests/image/stand-ins.sh $(BUILDAH))
	$(BUILDAH) bud --isolation chroot $(if $(STAND_INS),$(STAND_IN_ARGS)) --tag localhost/thirdbutton .

test-image: image node_modules
	BUILDAH='$(BUILDAH)' cargo test --test action -- --ignored image::

# Writes docs/rules.md and thirdbutton.schema.json from the code.
docs:
	UPDATE_DOCS=1 cargo test --test cli generated
