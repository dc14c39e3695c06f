FROM golang:1.26-alpine AS build
WORKDIR /src
# A layer of its own keeps the modules between builds. Cache mounts would too, but Railway refuses those without its own ids.
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/udl ./cmd/server

# Alpine rather than scratch, for its root certificates and the wget of the health check.
FROM alpine:3.22
COPY --from=build /out/udl /usr/local/bin/udl
COPY deploy/udl.yaml /etc/udl/udl.yaml
ENV UDL_CONFIG=/etc/udl/udl.yaml PORT=4000
USER 65532:65532
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=3s --start-period=20s CMD wget -q -O /dev/null "http://127.0.0.1:$PORT/health"
ENTRYPOINT ["udl"]
CMD ["serve"]
