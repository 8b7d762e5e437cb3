# All environments, or only some with the programs they need: --build-arg ENVS=rust
ARG BASE=debian:bookworm-slim
FROM ${BASE}
ARG ENVS=all
# For building behind a proxy with its own certificate authority.
ARG PIP_CERT
ARG SSL_CERT_FILE

RUN set -eu; \
    packages="python3 python3-venv tini ca-certificates"; \
    case ",$ENVS," in ,all, | *,rust,* | *,crates,*) packages="$packages rustc-web rust-web-clippy gcc libc6-dev" ;; esac; \
    case ",$ENVS," in ,all, | *,gui,*) \
      packages="$packages chromium-headless-shell ffmpeg fonts-liberation fonts-noto-cjk fonts-noto-color-emoji" ;; \
    esac; \
    apt-get update -qq; \
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages; \
    rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb; \
    useradd --uid 1000 --no-create-home --home-dir /tmp truegym

ENV PATH=/opt/venv/bin:$PATH \
    XDG_CACHE_HOME=/opt/cache

COPY . /opt/source
RUN set -eu; \
    case ",$ENVS," in ,all, | *,gui,*) extras="[miniwob]" ;; *) extras="" ;; esac; \
    python3 -m venv /opt/venv; \
    pip install --quiet --no-cache-dir -c /opt/source/constraints.txt "/opt/source$extras"; \
    rm -rf /opt/source; \
    mkdir -p /opt/cache; \
    if command -v rustc; then python -c "from truegym.envs.rust.build import toolchain; toolchain.ensure_harness()"; fi; \
    chmod -R a+rX /opt/cache

# OpenEnv's sandbox providers ignore CMD. They read /app/env/openenv.yaml, and start its app in that folder.
RUN set -eu; \
    mkdir -p /app; \
    ln -s "$(python -P -c 'import truegym; print(truegym.__path__[0])')" /app/env; \
    chmod a+x /app/env/deploy/oracle.sh

# Only /tmp is written to, so the root may be read-only and the user any.
ENV TRUEGYM_ENVS=$ENVS \
    PORT=8000 \
    HOME=/tmp \
    PYTHONUNBUFFERED=1
USER 1000
WORKDIR /tmp
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=10s \
    CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["tini", "-s", "--"]
CMD ["truegym", "serve", "--host", "0.0.0.0"]
