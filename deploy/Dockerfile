# One image for every service. From the repository's root:
#   docker build -f deploy/Dockerfile -t wulin:0.1.0 .
# BASE is a Debian or Ubuntu image with `python3` (3.11 or newer), its venv module and CA certificates.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
RUN apt-get update -qq && apt-get install -qq --no-install-recommends binutils
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
WORKDIR /source
COPY requirements.txt .
RUN python3 -m venv /opt/wulin \
    && /opt/wulin/bin/pip install --quiet --no-compile --require-hashes --no-deps -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY schemas schemas
COPY libs libs
COPY services services
# What goes: build tools, debug symbols, a download accelerator, the web pages of litellm's proxy,
# all of nicegui but CodeMirror, and the descriptions of every AWS service but S3 and those that
# log in or serve models.
RUN /opt/wulin/bin/pip install --quiet --no-deps --no-build-isolation . \
    && /opt/wulin/bin/pip uninstall --quiet --yes hatchling editables setuptools hf-xet pip \
    && cd /opt/wulin/lib/python*/site-packages \
    && find . -name '*.so' -exec strip --strip-unneeded {} + \
    && rm -rf litellm/proxy/_experimental/out litellm/proxy/scalar/*.js litellm/proxy/swagger \
    && find nicegui -type f ! -path 'nicegui/elements/codemirror/dist/*.js' -delete \
    && find botocore/data -mindepth 1 -maxdepth 1 -type d \
        ! -name s3 ! -name sts ! -name 'sso*' ! -name signin ! -name 'bedrock*' ! -name 'sagemaker*' -exec rm -r {} +

FROM ${BASE}
COPY --from=build /opt/wulin /opt/wulin
# A read-only root can keep no bytecode, so leave it here, for only those modules that a start loads.
RUN /opt/wulin/bin/python -c "import wulin.main, wulin_characters.language_model; \
from importlib.metadata import entry_points; [each.load() for each in entry_points(group='wulin.services')]"
RUN install -d -o 65532 -g 65532 /data
ENV PATH=/opt/wulin/bin:/usr/local/bin:/usr/bin:/bin \
    HOME=/tmp \
    WULIN_HOST=0.0.0.0 \
    WULIN_HEALTH_PORT=9090 \
    WULIN_DATA_DIR=/data
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["wulin"]
