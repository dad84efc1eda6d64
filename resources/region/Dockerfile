# A region: an office with no window. From the root of a checkout:
#   docker build --file resources/region/Dockerfile --tag countersign .
ARG NODE_IMAGE=docker.io/library/node:24-bookworm-slim

FROM $NODE_IMAGE AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc tsconfig.json vite.config.ts LICENSE ./
COPY main main
COPY preload preload
COPY renderer renderer
COPY resources resources
RUN ONNXRUNTIME_NODE_INSTALL=skip npm pack --pack-destination /tmp

FROM $NODE_IMAGE
RUN apt-get update \
 && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git socat tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/countersign-*.tgz /tmp/countersign.tgz
# The native modules come prebuilt. No install script runs, so onnxruntime's CUDA files are not fetched.
RUN npm install --global --ignore-scripts /tmp/countersign.tgz \
 && rm -rf /tmp/countersign.tgz /root/.npm \
 && install --directory --owner 1000 --group 1000 /data

# The office, the key that seals its secrets, and TimesFM all lie under /data.
ENV HOME=/data COUNTERSIGN_OFFICE=/data/office
USER 1000:1000
WORKDIR /data
VOLUME /data
# The link door, once an invitation has opened it with --listen 0.0.0.0:7443.
EXPOSE 7443
ENTRYPOINT ["tini", "--", "countersign"]
CMD ["serve", "--port", "7400"]
