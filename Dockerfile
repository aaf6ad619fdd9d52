FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1 TRITWATCH_DATA_DIR=/data

# Dependencies first, so that a change of code does not install them again.
COPY requirements.txt /source/
RUN pip install -r /source/requirements.txt
COPY . /source/
RUN pip install --no-deps /source \
    && useradd --uid 1000 --create-home tritwatch \
    && install -d -o tritwatch -m 700 /data

USER tritwatch
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tritwatch"]
CMD ["up", "--host", "0.0.0.0"]
