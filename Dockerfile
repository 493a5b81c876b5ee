# The full image has the C compiler that the search needs. The last stage has none.
FROM python:3.11-bookworm AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/bestmove \
    && /opt/bestmove/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home bestmove \
    && install --directory --mode 700 --owner bestmove --group bestmove /data
COPY --from=build /opt/bestmove /opt/bestmove
ENV PATH=/opt/bestmove/bin:$PATH \
    BESTMOVE_HOME=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=15s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["bestmove", "serve", "--host", "0.0.0.0"]
