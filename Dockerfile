FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir "/source[cluster]" && rm -r /source \
    && useradd --create-home --uid 10001 scenthound && install -d -o scenthound -m 700 /data
USER scenthound
WORKDIR /home/scenthound
ENV SCENTHOUND_DATA=/data
EXPOSE 8000
ENTRYPOINT ["scenthound"]
CMD ["serve", "--host", "0.0.0.0"]
