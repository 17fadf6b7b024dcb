# MARGINAL_TOKEN=... docker compose -f docker/compose.yaml up --build
name: marginal
services:
  marginal:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: marginal
    environment:
      MARGINAL_TOKEN: ${MARGINAL_TOKEN:?set MARGINAL_TOKEN to a secret}
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    # Longer than --drain-seconds.
    stop_grace_period: 40s
volumes:
  data:
