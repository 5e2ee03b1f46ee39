# The collector. It listens on every interface, so it needs a token: see docs/deploying.md.
FROM node:22-bookworm-slim AS node

FROM rust:1-bookworm AS build
COPY --from=node /usr/local/bin /usr/local/bin
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
WORKDIR /source
COPY . .
RUN cargo install --path . --locked --root /installed

FROM debian:bookworm-slim
# The certificates are for alerts, the tap and a ClickHouse behind TLS.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists \
    && useradd --uid 10001 --no-create-home tokenglass \
    && install --directory --owner tokenglass /var/lib/tokenglass
COPY --from=build /installed/bin/tokenglass /usr/local/bin/
USER 10001
# A tokenglass.toml that is mounted here is found without --config.
WORKDIR /etc/tokenglass
VOLUME /var/lib/tokenglass
EXPOSE 4317 4318
ENTRYPOINT ["tokenglass"]
CMD ["serve", "--data", "/var/lib/tokenglass", "--listen", "0.0.0.0:4318", "--listen", "0.0.0.0:4317"]
