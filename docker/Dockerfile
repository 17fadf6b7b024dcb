# From the repository's root: docker build -f docker/Dockerfile -t marginal .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --bin marginal

FROM debian:bookworm-slim
RUN install -d -o 10001 -g 10001 /data
COPY --from=build /src/target/release/marginal /usr/local/bin/marginal
USER 10001:10001
WORKDIR /data
VOLUME /data
# Beyond loopback the server starts only with MARGINAL_TOKEN or MARGINAL_ALLOW_ANONYMOUS.
ENV MARGINAL_LISTEN=0.0.0.0:8080 MARGINAL_DATABASE=/data/marginal.db MARGINAL_LOG_FORMAT=json
EXPOSE 8080
# The image has no curl; bash can speak enough HTTP.
HEALTHCHECK --interval=10s --timeout=5s \
    CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${MARGINAL_LISTEN##*:} && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["marginal"]
CMD ["serve"]
