ARG RUST_IMAGE=docker.io/library/rust:1.95-slim-bookworm
# Debian with Node, npm and corepack below /usr/local.
ARG BASE_IMAGE=docker.io/library/node:24-bookworm-slim

FROM ${BASE_IMAGE} AS packages
WORKDIR /axe
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
WORKDIR /backend
COPY backend/package.json backend/package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM ${RUST_IMAGE} AS build
# The repository that `thirdbutton init` names in a workflow.
ARG THIRDBUTTON_REPOSITORY=""
WORKDIR /src
COPY . .
COPY --from=packages /axe/node_modules node_modules
RUN cargo build --release --locked && mv target/release/thirdbutton /thirdbutton && rm -r target

FROM ${BASE_IMAGE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates chromium chromium-driver chromium-headless-shell fonts-liberation fonts-noto-color-emoji git \
      hugo python3 python3-venv \
 && rm -r /var/lib/apt/lists/* \
 && rm -f /usr/local/bin/yarn /usr/local/bin/yarnpkg \
 && corepack enable \
 && useradd --no-create-home --uid 65533 base \
 && useradd --no-create-home --uid 65532 browser
COPY --from=packages /axe/node_modules/axe-core/LICENSE /usr/share/doc/axe-core/LICENSE
COPY --from=packages /backend /opt/thirdbutton/backend
ENV THIRDBUTTON_BACKEND=/opt/thirdbutton/backend
COPY --from=build /thirdbutton /usr/local/bin/thirdbutton
# No shell stands in between: it would drop the inputs whose names hold a hyphen. The binary starts as
# root, as the runner requires, and runs the project's commands and the browser as unprivileged users.
ENTRYPOINT ["/usr/local/bin/thirdbutton"]
CMD ["action"]
