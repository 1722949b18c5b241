FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 HOME=/tmp PORT=8050 SOM_DATA_DIR=/data NUMBA_CACHE_DIR=/app/kernels
WORKDIR /app

COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt

COPY pyproject.toml README.md app.py gunicorn.conf.py ./
COPY som_core som_core
COPY pages pages
COPY assets assets
RUN pip install --no-cache-dir --no-deps --editable .
# Compiled for the building machine's CPU; on another kind, the server compiles them again as it starts.
RUN python -m som_core.runtime.warming && mkdir -p "$SOM_DATA_DIR" && chmod -R a+rwX "$SOM_DATA_DIR" "$NUMBA_CACHE_DIR"

USER 10001
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=90s CMD python -c "import os, urllib.request as u; u.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz')"
CMD exec gunicorn app:server --bind "0.0.0.0:$PORT"
