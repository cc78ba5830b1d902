# One image for the operator and the runner. The base is any Debian with Node 24 and npm.
ARG BASE_IMAGE=docker.io/library/node:24-bookworm-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${BASE_IMAGE}
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git openssh-client tzdata xsltproc \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 65532 --home-dir /tmp --no-create-home samovar
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN chmod +x /app/dist/cli/main.js && ln -s /app/dist/cli/main.js /usr/local/bin/samovar
USER 65532:65532
ENTRYPOINT ["samovar"]
