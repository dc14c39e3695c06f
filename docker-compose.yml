name: udl

services:
  udl:
    build: .
    env_file: .env
    environment:
      # The password travels apart from the URL, where it would need escaping.
      DATABASE_URL: postgres://udl@postgres/udl?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      PORT: 4000
    volumes:
      - ./deploy/udl.yaml:/etc/udl/udl.yaml:ro
    ports:
      # Loopback only: put a TLS proxy in front.
      - ${UDL_BIND:-127.0.0.1:4000}:4000
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:4000/ready"]
      interval: 5s
      timeout: 3s
      # The first sync of a large shop.
      start_period: 30m
    cap_drop: [ALL]
    stop_grace_period: 35s
    restart: unless-stopped

  postgres:
    image: postgres:18-alpine
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB]
    environment:
      POSTGRES_USER: udl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the image's set-up server answers on the socket too early.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, udl]
      interval: 2s
      timeout: 3s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
