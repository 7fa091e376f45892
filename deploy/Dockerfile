# One image for every service. From the repository's root:
#   docker build -f deploy/Dockerfile -t wulin:0.1.0 .
# BASE is any image with `python3` (3.11 or newer), its venv module and CA certificates.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.txt .
RUN python3 -m venv /opt/wulin \
    && /opt/wulin/bin/pip install --quiet --require-hashes --no-deps -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY schemas schemas
COPY libs libs
COPY services services
RUN /opt/wulin/bin/pip install --quiet --no-deps --no-build-isolation . \
    && /opt/wulin/bin/pip uninstall --quiet --yes hatchling editables pip \
    && rm -rf /opt/wulin/lib/python*/site-packages/litellm/proxy/_experimental/out

FROM ${BASE}
COPY --from=build /opt/wulin /opt/wulin
RUN install -d -o 65532 -g 65532 /data
ENV PATH=/opt/wulin/bin:/usr/local/bin:/usr/bin:/bin \
    HOME=/tmp \
    WULIN_HOST=0.0.0.0 \
    WULIN_HEALTH_PORT=9090 \
    WULIN_DATA_DIR=/data
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["wulin"]
