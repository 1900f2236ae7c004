# From the repository's root: docker build -f deploy/Dockerfile -t autolf .
FROM python:3.12-slim

# git is for Rasa projects; tini reaps what a killed job leaves.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git tini \
    && rm -rf /var/lib/apt/lists/*

# For Snorkel or other encoders, build with --build-arg EXTRAS=parquet,torch.
ARG EXTRAS=parquet

# The CPU build, since PyPI's torch brings gigabytes of CUDA.
COPY constraints.txt /src/
RUN case "$EXTRAS" in *torch*) \
    pip install --no-cache-dir --constraint /src/constraints.txt \
    --index-url https://download.pytorch.org/whl/cpu torch ;; esac

COPY pyproject.toml README.md manifest.yml /src/
COPY bot /src/bot
COPY labeling /src/labeling
COPY storage /src/storage
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[$EXTRAS]"

# The workspace is also the home, so the downloaded encoder stays in the volume.
RUN useradd --uid 1000 --home-dir /data autolf && install -d -o autolf -m 700 /data
USER autolf
WORKDIR /data
VOLUME /data

HEALTHCHECK --interval=1m --start-period=1m \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:9465/health')"]
ENTRYPOINT ["tini", "--", "autolf"]
CMD ["serve"]
