services:
  scenthound:
    build: .
    init: true
    restart: unless-stopped
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    environment:
      SCENTHOUND_TOKEN: ${SCENTHOUND_TOKEN:-}
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 30s

volumes:
  data:
